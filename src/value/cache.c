#include "base/base.h"

#include "access/detoast.h"

#include "base/intmap.h"
#include "base/memory.h"
#include "value/cache.h"

/* Past this the cache starts afresh. */
#define CACHE_BYTES ((Size) 64 << 20)

struct ValueCache
{
	const ValueType *type;
	PrepareValue prepare;
	MemoryContext context; /* the parent of each value's own */
	Size bytes;
	IntMap *identities;
	void **values; /* by id in identities */
	int64 capacity;
	uint64 last_identity;
	void *last_value;
};

ValueCache *
value_cache_create(MemoryContext context, const ValueType *type, PrepareValue prepare)
{
	MemoryContext caller = MemoryContextSwitchTo(context);
	ValueCache *cache = alloc_zeroed(ValueCache, 1);

	cache->type = type;
	cache->prepare = prepare;
	cache->context = new_context("masm cache");
	cache->identities = intmap_create();
	grow_array(cache->values, cache->capacity, 1);
	MemoryContextSwitchTo(caller);
	return cache;
}

static inline uint64
identity_of(Datum datum)
{
	struct varlena *stored = (struct varlena *) DatumGetPointer(datum);

	if (VARATT_IS_EXTERNAL_ONDISK(stored))
	{
		struct varatt_external pointer;

		VARATT_EXTERNAL_GET_POINTER(pointer, stored);
		return pair_key((int32) pointer.va_toastrelid, (int32) pointer.va_valueid);
	}
	if (VARATT_IS_COMPRESSED(stored))
		return hash_string((const char *) stored, VARSIZE(stored));
	if (VARATT_IS_EXTERNAL(stored))
		stored = PG_DETOAST_DATUM_PACKED(datum);
	return load_tail(VARDATA_ANY(stored), Min(VARSIZE_ANY_EXHDR(stored), FINGERPRINT_SIZE));
}

static int32
load(ValueCache *cache, Datum datum, uint64 identity)
{
	/* It joins the cache only once it is whole, so that an error leaves nothing behind. */
	MemoryContext context = new_context("masm cached value");
	MemoryContext caller = MemoryContextSwitchTo(context);
	void *value = value_unpack(cache->type, datum);

	if (cache->prepare)
		value = cache->prepare(value);
	MemoryContextSwitchTo(caller);

	if (cache->bytes > CACHE_BYTES && cache->identities->count > 1)
	{
		cache->last_value = NULL;
		cache->bytes = 0;
		intmap_clear(cache->identities);
		MemoryContextDeleteChildren(cache->context);
	}
	grow_array(cache->values, cache->capacity, cache->identities->count + 1);
	cache->values[cache->identities->count] = value;
	cache->bytes += MemoryContextMemAllocated(context, true);
	MemoryContextSetParent(context, cache->context);
	return intmap_insert(cache->identities, identity);
}

void *
value_cache_get(ValueCache *cache, Datum datum)
{
	uint64 identity = identity_of(datum);

	if (unlikely(!cache->last_value || identity != cache->last_identity))
	{
		int32 id = intmap_find(cache->identities, identity);

		if (id < 0)
			id = load(cache, datum, identity);
		cache->last_identity = identity;
		cache->last_value = cache->values[id];
	}
	return cache->last_value;
}

void *
cached_argument(FunctionCallInfo fcinfo, int number, const ValueType *type, PrepareValue prepare)
{
	FmgrInfo *function = fcinfo->flinfo;

	if (unlikely(!function->fn_extra))
		function->fn_extra = value_cache_create(function->fn_mcxt, type, prepare);
	return value_cache_get(function->fn_extra, PG_GETARG_DATUM(number));
}
