#include "base/base.h"

#include "common/hashfn.h"
#include "libpq/pqformat.h"

#include "value/value.h"

static StringInfoData
write_value(const ValueType *type, const void *value, Form form, int header_size)
{
	Writer writer = {.form = form, .type_name = type->name};

	initStringInfo(&writer.out);
	appendStringInfoSpaces(&writer.out, header_size);
	write_record_begin(&writer, NULL);
	write_int(&writer, "version", type->version);
	type->write(&writer, value);
	write_record_end(&writer);
	return writer.out;
}

static void *
read_value(const ValueType *type, Reader *reader)
{
	int64 version = 1;

	read_record_begin(reader, NULL);
	/* JSON written by hand may leave the version out. */
	if (reader->form != FORM_TEXT || read_has(reader, "version"))
		version = read_int(reader, "version", 1, PG_INT32_MAX);
	if (version > type->version)
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("the masm.%s value has format version %lld, and this masm reads up to %d",
					   type->name, (long long) version, type->version),
				errhint("Install the newer masm that wrote it."));
	reader->version = (int) version;

	void *value = type->read(reader);

	read_record_end(reader);
	if (reader->next != reader->end)
		read_fail(reader, "bytes follow its end");
	return value;
}

Datum
value_pack(const ValueType *type, const void *value)
{
	const int header_size = VARHDRSZ + FINGERPRINT_SIZE;
	StringInfoData out = write_value(type, value, FORM_STORED, header_size);
	uint64 fingerprint =
		hash_bytes_extended((const uint8 *) out.data + header_size, out.len - header_size, 0);

	SET_VARSIZE(out.data, out.len);
	memcpy(VARDATA(out.data), &fingerprint, FINGERPRINT_SIZE);
	return PointerGetDatum(out.data);
}

void *
value_unpack(const ValueType *type, Datum datum)
{
	struct varlena *stored = PG_DETOAST_DATUM_PACKED(datum);
	Size size = VARSIZE_ANY_EXHDR(stored);
	Size skipped = Min(size, FINGERPRINT_SIZE);
	Reader reader =
		reader_of_bytes(type->name, FORM_STORED, VARDATA_ANY(stored) + skipped, size - skipped);
	void *value = read_value(type, &reader);

	if (PointerGetDatum(stored) != datum)
		pfree(stored);
	return value;
}

Datum
value_in(const ValueType *type, FunctionCallInfo fcinfo)
{
	Reader reader = reader_of_text(type->name, PG_GETARG_CSTRING(0));

	return value_pack(type, read_value(type, &reader));
}

Datum
value_out(const ValueType *type, FunctionCallInfo fcinfo)
{
	PG_RETURN_CSTRING(write_value(type, value_unpack(type, PG_GETARG_DATUM(0)), FORM_TEXT, 0).data);
}

Datum
value_recv(const ValueType *type, FunctionCallInfo fcinfo)
{
	StringInfo message = (StringInfo) PG_GETARG_POINTER(0);
	int length = message->len - message->cursor;
	Reader reader =
		reader_of_bytes(type->name, FORM_BINARY, pq_getmsgbytes(message, length), length);

	return value_pack(type, read_value(type, &reader));
}

Datum
value_send(const ValueType *type, FunctionCallInfo fcinfo)
{
	StringInfoData out =
		write_value(type, value_unpack(type, PG_GETARG_DATUM(0)), FORM_BINARY, VARHDRSZ);

	PG_RETURN_BYTEA_P(pq_endtypsend(&out));
}
