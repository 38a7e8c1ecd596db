# shellcheck shell=bash
# TAP for shell tests. Source it, make checks, and end with `finish`.

tests_run=0

# check DESCRIPTION COMMAND...: passes when the command succeeds.
check() {
	local description=$1 output
	shift
	tests_run=$((tests_run + 1))
	if output=$("$@" 2>&1); then
		echo "ok $tests_run - $description"
	else
		echo "not ok $tests_run - $description"
		echo "# ${output//$'\n'/$'\n'# }"
	fi
}

# is ACTUAL EXPECTED DESCRIPTION
is() {
	check "$3" diff <(echo "$2") <(echo "$1")
}

# contains TEXT PART DESCRIPTION
contains() {
	if [[ $1 == *"$2"* ]]; then check "$3" true; else is "$1" "... $2 ..." "$3"; fi
}

# sql STATEMENT...: runs them in one session and prints bare values.
sql() {
	printf '%s;\n' "$@" | psql -XqAt -v ON_ERROR_STOP=1
}

skip_all() {
	echo "1..0 # SKIP $1"
	exit 0
}

finish() {
	echo "1..$tests_run"
}
