/* Every source file includes this first: the server's basics, with version differences evened out.
 */
#pragma once

#include "postgres.h"

#include "miscadmin.h"
#if PG_VERSION_NUM >= 160000
#include "varatt.h"
#endif

#if PG_VERSION_NUM < 150001
#error "masm needs PostgreSQL 15.1 or later"
#endif
#if SIZEOF_VOID_P != 8
#error "masm needs a 64-bit platform"
#endif

/* What a callback of the server's JSON parser returns. */
#if PG_VERSION_NUM >= 160000
#define JSON_ACTION_RESULT JsonParseErrorType
#define JSON_ACTION_DONE JSON_SUCCESS
#else
#define JSON_ACTION_RESULT void
#define JSON_ACTION_DONE
#endif

#if PG_VERSION_NUM >= 170000
#define json_lexer(json, length)                                                                   \
	makeJsonLexContextCstringLen(NULL, json, length, GetDatabaseEncoding(), true)
#else
#define json_lexer(json, length)                                                                   \
	makeJsonLexContextCstringLen(json, length, GetDatabaseEncoding(), true)
#endif

/* For comparators: negative, zero or positive. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
