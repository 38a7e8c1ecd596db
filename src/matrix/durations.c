#include "base/base.h"

#include <math.h>

#include "datatype/timestamp.h"

#include "base/counts.h"
#include "base/memory.h"
#include "matrix/durations.h"

static int
dropped_bits(int32 bucket)
{
	return Max((bucket >> DURATION_PRECISION_BITS) - 1, 0);
}

static uint64
shortest_in(int32 bucket)
{
	int dropped = dropped_bits(bucket);

	return (uint64) (bucket - (dropped << DURATION_PRECISION_BITS)) << dropped;
}

static uint64
longest_in(int32 bucket)
{
	return shortest_in(bucket) + (((uint64) 1 << dropped_bits(bucket)) - 1);
}

bool
durations_valid(const Durations *durations, int64 count)
{
	int128 least = 0;
	int128 most = 0;

	for (int32 i = 0; i < durations->bucket_count; i++)
	{
		DurationBucket bucket = durations->buckets[i];

		if (bucket.count < 1 || bucket.count > count)
			return false;
		count -= bucket.count;
		least += (int128) bucket.count * shortest_in(bucket.index);
		most += (int128) bucket.count * longest_in(bucket.index);
	}
	return count == 0 && least <= durations->total && durations->total <= most;
}

Durations *
read_durations(Reader *reader)
{
	Durations *durations = alloc_array(Durations, 1);

	read_record_begin(reader, "durations");
	durations->total = (int128) read_int(reader, "seconds", 0, PG_INT64_MAX) * USECS_PER_SEC;
	durations->total += read_int(reader, "microseconds", 0, USECS_PER_SEC - 1);
	durations->bucket_count = read_list_begin(reader, "buckets", DURATION_BUCKETS);
	durations->buckets = alloc_array(DurationBucket, durations->bucket_count);
	for (int32 i = 0, index = -1; i < durations->bucket_count; i++)
	{
		index = (int32) read_int(reader, NULL, index + 1, DURATION_BUCKETS - 1);
		durations->buckets[i].index = index;
	}
	read_list_end(reader);
	if (read_list_begin(reader, "counts", DURATION_BUCKETS) != durations->bucket_count)
		read_fail(reader, "\"buckets\" and \"counts\" differ in length");
	for (int32 i = 0; i < durations->bucket_count; i++)
		durations->buckets[i].count = read_int(reader, NULL, 1, PG_INT64_MAX);
	read_list_end(reader);
	read_record_end(reader);
	return durations;
}

void
write_durations(Writer *writer, const Durations *durations)
{
	if (durations->total / USECS_PER_SEC > PG_INT64_MAX)
		count_overflow();
	write_record_begin(writer, "durations");
	write_int(writer, "seconds", (int64) (durations->total / USECS_PER_SEC));
	write_int(writer, "microseconds", (int64) (durations->total % USECS_PER_SEC));
	write_list_begin(writer, "buckets", durations->bucket_count);
	for (int32 i = 0; i < durations->bucket_count; i++)
		write_int(writer, NULL, durations->buckets[i].index);
	write_list_end(writer);
	write_list_begin(writer, "counts", durations->bucket_count);
	for (int32 i = 0; i < durations->bucket_count; i++)
		write_int(writer, NULL, durations->buckets[i].count);
	write_list_end(writer);
	write_record_end(writer);
}

int64
durations_count(const Durations *durations)
{
	int64 count = 0;

	for (int32 i = 0; i < durations->bucket_count; i++)
		count += durations->buckets[i].count;
	return count;
}

double
durations_mean(const Durations *durations)
{
	return durations ? (double) durations->total / (double) durations_count(durations) : NAN;
}

/* The rank is that of percentile_disc. */
double
durations_quantile(const Durations *durations, double share)
{
	if (!durations || durations->bucket_count == 0)
		return NAN;

	const DurationBucket *bucket = durations->buckets;
	const DurationBucket *last = bucket + durations->bucket_count - 1;
	double rank = ceil(share * (double) durations_count(durations));

	for (int64 seen = bucket->count; (double) seen < rank && bucket < last; seen += bucket->count)
		bucket++;

	double middle = ((double) shortest_in(bucket->index) + (double) longest_in(bucket->index)) / 2;

	/* One duration is known exactly. */
	return durations->bucket_count == 1 && bucket->count == 1 ? durations_mean(durations) : middle;
}

Durations *
durations_add(const Durations *a, const Durations *b)
{
	int32 a_count = a ? a->bucket_count : 0;
	int32 b_count = b ? b->bucket_count : 0;
	Durations *sum = alloc_zeroed(Durations, 1);

	sum->total = (a ? a->total : 0) + (b ? b->total : 0);
	sum->buckets = alloc_array(DurationBucket, a_count + b_count);
	for (int32 i = 0, j = 0; i < a_count || j < b_count;)
	{
		DurationBucket bucket = {Min(i < a_count ? a->buckets[i].index : DURATION_BUCKETS,
									 j < b_count ? b->buckets[j].index : DURATION_BUCKETS),
								 0};

		if (i < a_count && a->buckets[i].index == bucket.index)
			bucket.count = a->buckets[i++].count;
		if (j < b_count && b->buckets[j].index == bucket.index)
			bucket.count = count_add(bucket.count, b->buckets[j++].count);
		if (bucket.count != 0)
			sum->buckets[sum->bucket_count++] = bucket;
	}
	return sum;
}
