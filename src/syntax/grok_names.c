/* The table of grok names. Stored syntaxes rely on them, so a name never changes its meaning. */
#include "base/base.h"

#include "syntax/grok_names.h"

/* These classes must agree with learn/tokens.c. */
#define BREAK "\\x00-\\x20=,;:()\\[\\]{}<>|\"'"
#define SYMBOL "!#$%&*+\\-/?@\\\\^_`~\\x7f"
#define PIECE "[^" BREAK ".]++"
#define PUNCTUATION "[" BREAK ".]|[" SYMBOL "]++(?![^" BREAK ".])"
#define NOT_A_WORD "(?=[^" BREAK ".0-9/\\\\]*+(?:[0-9/\\\\]|\\.[^" BREAK ".]))"
#define VALUE_AMID(punctuation)                                                                    \
	"(?:%{TOKEN}|(?=" PUNCTUATION "|$))(?:" punctuation "|(?<![^" BREAK ".])" NOT_A_WORD           \
	"(?>" PIECE "(?:\\." PIECE ")*))*?"
#define INSIDE_QUOTES "(?!(?<!\\\\)\")"
#define INNER_PUNCTUATION INSIDE_QUOTES "(?:" PUNCTUATION ")"

#define HEX "[0-9A-Fa-f]"
#define HEXTET HEX "{1,4}"

static const struct
{
	const char *name;
	const char *pattern;
} definitions[] = {
	/* Text. */
	{"WORD", "\\b\\w+\\b"},
	{"NOTSPACE", "\\S+"},
	{"SPACE", "\\s*"},
	{"DATA", ".*?"},
	{"GREEDYDATA", ".*"},
	{"QUOTEDSTRING", "\"%{QUOTED}\"|'(?:[^'\\\\]++|\\\\.)*+'|`(?:[^`\\\\]++|\\\\.)*+`"},
	{"QS", "%{QUOTEDSTRING}"},
	{"LOGLEVEL", "(?i:trace|debug|info(?:rmation)?|notice|warn(?:ing)?|err(?:or)?|crit(?:ical)?|"
				 "alert|emerg(?:ency)?|severe|fatal|panic)"},

	/* Numbers and ids. */
	{"INT", "[+-]?\\d+"},
	{"POSINT", "\\b[1-9]\\d*\\b"},
	{"NONNEGINT", "\\b\\d+\\b"},
	{"NUMBER", "%{BASE10NUM}"},
	{"BASE10NUM", "(?<![\\d.])[+-]?(?>\\d+(?:\\.\\d+)?|\\.\\d+)"},
	{"BASE16NUM", "(?<!" HEX ")[+-]?(?:0[xX])?" HEX "+"},
	{"BASE16FLOAT", "%{BASE16NUM}(?:\\." HEX "*)?"},
	{"UUID", HEX "{8}-" HEX "{4}-" HEX "{4}-" HEX "{4}-" HEX "{12}"},
	{"USERNAME", "[\\w.-]+"},
	{"USER", "%{USERNAME}"},
	{"EMAILLOCALPART", "[\\w.%+=-]+"},
	{"EMAILADDRESS", "%{EMAILLOCALPART}@%{HOSTNAME}"},

	/* Networks. */
	{"OCTET", "25[0-5]|2[0-4]\\d|[01]?\\d?\\d"},
	{"IPV4", "(?<!\\d)%{OCTET}(?:\\.%{OCTET}){3}(?!\\d)"},
	{"IPV6", "(?<!\\w)(?:(?:" HEXTET ":){6}(?:%{IPV4}|" HEXTET ":" HEXTET ")|"
			 "(?:" HEXTET "(?::" HEXTET "){0,6})?::(?:(?:" HEXTET ":){0,6}(?:%{IPV4}|" HEXTET "))?)"
			 "(?!\\w)(?:%\\w+)?"},
	{"IP", "%{IPV6}|%{IPV4}"},
	{"HOSTNAME", "\\b[0-9A-Za-z][\\w-]*(?:\\.[0-9A-Za-z][\\w-]*)*\\b"},
	{"IPORHOST", "%{IP}|%{HOSTNAME}"},
	{"HOSTPORT", "%{IPORHOST}:%{POSINT}"},
	{"MAC", HEX "{2}(?:[:-]" HEX "{2}){5}|" HEX "{4}(?:\\." HEX "{4}){2}"},

	/* Paths. */
	{"UNIXPATH", "/[^\\s\"'<>|;()\\[\\]]*"},
	{"WINPATH", "(?:[A-Za-z]:|\\\\)\\\\[^\\s\"<>|?*]*"},
	{"PATH", "%{UNIXPATH}|%{WINPATH}"},
	{"URIPROTO", "[A-Za-z][A-Za-z0-9+.-]*"},
	{"URIHOST", "(?:\\[%{IPV6}\\]|%{IPORHOST})(?::\\d+)?"},
	{"URIPATH", "/[^\\s?#\"<>]*"},
	{"URIPARAM", "\\?[^\\s\"<>]*"},
	{"URIPATHPARAM", "%{URIPATH}%{URIPARAM}?"},
	{"URI", "%{URIPROTO}://(?:[^\\s/@]+@)?%{URIHOST}?%{URIPATH}?%{URIPARAM}?(?:#[^\\s\"<>]*)?"},

	/* Times. */
	{"YEAR", "\\d\\d(?:\\d\\d)?"},
	{"MONTH", "\\b(?i:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|"
			  "sep(?:tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\\b"},
	{"MONTHNUM", "1[0-2]|0?[1-9]"},
	{"MONTHDAY", "3[01]|[12]\\d|0?[1-9]"},
	{"DAY", "(?:Mon|Fri|Sun)(?:day)?|Tue(?:sday)?|Wed(?:nesday)?|Thu(?:rsday)?|Sat(?:urday)?"},
	{"HOUR", "2[0-3]|[01]?\\d"},
	{"MINUTE", "[0-5]\\d"},
	{"SECOND", "(?:60|[0-5]?\\d)(?:[.,:]\\d+)?"},
	{"TIME", "(?<!\\d)%{HOUR}:%{MINUTE}(?::%{SECOND})?(?!\\d)"},
	{"TZ", "[A-Z]{2,5}"},
	{"DATE_US", "%{MONTHNUM}[/-]%{MONTHDAY}[/-]%{YEAR}"},
	{"DATE_EU", "%{MONTHDAY}[./-]%{MONTHNUM}[./-]%{YEAR}"},
	{"DATE", "%{DATE_US}|%{DATE_EU}"},
	{"DATESTAMP", "%{DATE}[ -]%{TIME}"},
	{"ISO8601_TIMEZONE", "Z|[+-]%{HOUR}(?::?%{MINUTE})?"},
	{"TIMESTAMP_ISO8601", "%{YEAR}-%{MONTHNUM}-%{MONTHDAY}[T ]%{TIME}%{ISO8601_TIMEZONE}?"},
	{"SYSLOGTIMESTAMP", "%{MONTH} +%{MONTHDAY} %{TIME}"},
	{"HTTPDATE", "%{MONTHDAY}/%{MONTH}/%{YEAR}:%{TIME} %{INT}"},

	/* Whole headers and lines, with their own fields. */
	{"JAVACLASS", "[A-Za-z_$][\\w$]*(?:\\.[A-Za-z_$][\\w$]*)*"},
	{"PROG", "[^\\s\\[\\]:]+"},
	{"SYSLOGHOST", "%{IPORHOST}"},
	{"SYSLOGPROG", "%{PROG:program}(?:\\[%{NONNEGINT:pid}\\])?"},
	{"SYSLOGBASE", "%{SYSLOGTIMESTAMP:timestamp} %{SYSLOGHOST:logsource} %{SYSLOGPROG}:"},
	{"COMMONAPACHELOG",
	 "%{IPORHOST:clientip} %{NOTSPACE:ident} %{NOTSPACE:auth} \\[%{HTTPDATE:timestamp}\\] "
	 "\"(?:%{WORD:verb} %{NOTSPACE:request} HTTP/%{NUMBER:httpversion}|%{QUOTED:rawrequest})\" "
	 "%{INT:response} (?:%{INT:bytes}|-)"},
	{"COMBINEDAPACHELOG", "%{COMMONAPACHELOG} \"%{QUOTED:referrer}\" \"%{QUOTED:agent}\""},

	/* What learned patterns are made of. */
	{"TOKEN", "[.:]*+" PIECE "(?:[.:]++" PIECE ")*"},
	{"VALUE", VALUE_AMID(PUNCTUATION)},
	{"GAP", "(?:" PUNCTUATION ")+"},
	{"INNER_VALUE", VALUE_AMID(INNER_PUNCTUATION)},
	{"INNER_GAP", "(?:" INNER_PUNCTUATION ")+"},
	{"INNER_DATA", "(?:" INSIDE_QUOTES ".)*?"},
	{"QUOTED", "(?:[^\"\\\\]++|\\\\.)*+"},
	{"BRACKETED", "(?:[^\\[\\]]++|\\[(?:[^\\[\\]]++|\\[[^\\[\\]]*+\\])*+\\])*+"},
	{"NUMERIC", "[^\\s|\\d]*+\\d[^\\s|]*+"},
	{"CLOCK", "[^\\s|\\d]*+\\d[^\\s|:]*+:[^\\s|]*+"},
	{"COLUMN", "[^\\s|]++"},
	{"CELL", "(?>\\[%{BRACKETED}\\]:?|\\([^)\\n]*+\\)(?=[\\s|])|%{COLUMN})"},
	{"LETTERS", "[^\\s|\\w]*+[A-Za-z]++[^\\s|\\w]*+"},
	{"DASH", "[^\\s|A-Za-z\\d]++(?![^\\s|])"},
	{"TAG", "[^\\s|]+?"},
	{"COLON", ":(?![^\\s|])"},
	{"MEMBERS", "(?:\"%{QUOTED}\"|(\\{(?:\"%{QUOTED}\"|[^{}\"]++|(?-1))*+\\})|[^{}\"]++)*?"},
	{"EOL", "[^\\S\\n]*+(?:\\n|$)"},
};

const char *
grok_definition(const char *name, Size length)
{
	for (Size i = 0; i < lengthof(definitions); i++)
		if (strncmp(definitions[i].name, name, length) == 0 && definitions[i].name[length] == '\0')
			return definitions[i].pattern;
	return NULL;
}
