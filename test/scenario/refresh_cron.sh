#!/usr/bin/env bash
# The two recipes of docs/refresh.md that refresh on a schedule, taken from the page itself.
source test/tap.sh

if [[ ${1:-} != --own-server ]]; then
	[[ -n $(sql "SELECT 1 FROM pg_available_extensions WHERE name = 'pg_cron'") ]] || skip_all "this server has no pg_cron"
	exec scripts/cluster -c shared_preload_libraries=pg_cron -c cron.database_name=masm \
		-c cron.use_background_workers=on bash "$0" --own-server
fi

sql 'CREATE EXTENSION pg_cron' 'CREATE ROLE app LOGIN' 'GRANT USAGE ON SCHEMA cron TO app' 'GRANT CREATE ON SCHEMA public TO app'
export PGUSER=app
psql -Xq -f test/tracking.sql -c 'CREATE TABLE orders (id serial, job text, at timestamptz, step text)' -c "CALL track('orders')"

add_row() {
	sql "INSERT INTO orders (job, at, step) VALUES ('a', '2020-01-01', '$1')"
}

is_current() {
	[[ $(sql "SELECT tracked('orders') = rebuilt('orders')") == t ]]
}

becomes_current() {
	for _ in {1..300}; do
		! is_current || return 0
		sleep 0.1
	done
	return 1
}

add_row plain
crontab_line=$(grep '^\* \* \* \* \* psql' docs/refresh.md)
check "the crontab's command runs" env -i PATH="$PATH" PGHOST="$PGHOST" PGUSER=app sh -c "$(cut -d' ' -f6- <<<"${crontab_line/mydb/masm}")"
check "and refreshes" is_current

# Once a minute is too slow for a test, and older pg_cron knows no seconds. It runs @reboot jobs at a start.
add_row scheduled
check "an ordinary role schedules the job" sql "$(grep '^SELECT cron.schedule.*masm.refresh' docs/refresh.md | sed 's/\* \* \* \* \*/@reboot/')"
cluster_ctl restart -m fast
check "pg_cron refreshes the model" becomes_current
finish
