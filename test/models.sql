-- Helpers for the suites about models.
SET jit = off; -- The estimates for recursive queries would set it off for every call.

-- Traces written as words, in which each letter is an event.
CREATE FUNCTION letters(word text) RETURNS text[] LANGUAGE sql IMMUTABLE RETURN string_to_array(word, NULL);

CREATE FUNCTION traces_of(words text) RETURNS masm.traces LANGUAGE sql IMMUTABLE
RETURN (SELECT masm.traces_agg(letters(word)) FROM string_to_table(words, ' ') word);

CREATE FUNCTION matrix_of(words text) RETURNS masm.matrix LANGUAGE sql IMMUTABLE RETURN traces_of(words)::masm.matrix;

CREATE FUNCTION random_words(seed int, count int, longest int, alphabet int) RETURNS text LANGUAGE sql IMMUTABLE
RETURN (SELECT string_agg((SELECT string_agg(chr(97 + draw(seed, w * 1000 + i, alphabet)), '' ORDER BY i)
                           FROM generate_series(0, draw(seed, -w, longest)) i), ' ' ORDER BY w)
        FROM generate_series(1, count) w);

-- The model with its events, in byte order, put in the given states.
CREATE FUNCTION grouped(model masm.model, state_of int[]) RETURNS masm.model LANGUAGE sql IMMUTABLE
RETURN jsonb_set(model::text::jsonb, '{state_of}', to_jsonb(state_of))::text::masm.model;

CREATE FUNCTION empty_matrix() RETURNS masm.matrix LANGUAGE sql IMMUTABLE
RETURN masm.subtract(matrix_of('a'), matrix_of('a'));

CREATE FUNCTION near(a float8, b float8, tolerance float8 DEFAULT 1e-9) RETURNS boolean LANGUAGE sql IMMUTABLE
RETURN coalesce(abs(a - b) <= tolerance * greatest(1, abs(b)), false);
