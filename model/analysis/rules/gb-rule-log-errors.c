/* A log has fatal entries or errors, or entries with no level that tell of a failure. */
#include "model/analysis/findings/gb-ranking.h"
#include "model/analysis/machine/gb-joined-text.h"
#include "model/analysis/rules/gb-rules.h"
#include "model/tables/gb-table-logs.h"

/* Fewer errors are only mentioned. */
#define NOTABLE_ERRORS 10
#define MAX_CHARACTERS 160
#define ENTRIES_BEFORE 10

typedef enum
{
  FATAL,
  ERRORS,
  FAILURES,
} Kind;

/* The latest times before @end_ns, the earliest first. */
typedef struct
{
  gint64 end_ns;
  gint64 times_ns[ENTRIES_BEFORE];
} Lead;

/* "24 × netd: No route" */
static const char *
describe (GbRuleRun *run, GbRank rank)
{
  const char *message = gb_say_name (run, rank.subkey);
  const char *source = gb_say_name (run, rank.key);
  const glong length = g_utf8_strlen (message, (gssize) strcspn (message, "\n"));
  g_autofree char *start = g_utf8_substring (message, 0, MIN (length, MAX_CHARACTERS));

  return gb_say (run, "%s × %s%s%s%s", gb_say_count (run, rank.count), source, *source != '\0' ? ": " : "",
                 start, g_str_equal (start, message) ? "" : "…");
}

static void
add_to_lead (const gint64 *cells, gpointer user_data)
{
  Lead *lead = user_data;
  guint place = 0;

  if (cells[0] >= lead->end_ns || cells[0] <= lead->times_ns[0])
    return;
  for (; place + 1 < ENTRIES_BEFORE && lead->times_ns[place + 1] < cells[0]; place++)
    lead->times_ns[place] = lead->times_ns[place + 1];
  lead->times_ns[place] = cells[0];
}

/* The entries themselves, and below them the last ones of any level up to the first. */
static void
add_evidence (GbRuleRun *run, GbFinding *finding, GbScope scope)
{
  const gint64 first_ns = finding->range.start_ns;
  GbScope before = { scope.table, { scope.range.start_ns, first_ns } };
  g_autofree char *first = gb_shift_format (first_ns);
  Lead lead = { first_ns };

  for (guint i = 0; i < ENTRIES_BEFORE; i++)
    lead.times_ns[i] = scope.range.start_ns;
  gb_scan (run, &before, &scope.table->start, 1, add_to_lead, &lead);
  /* The margin keeps the last entry off the edge of the chart. */
  scope.range = before.range =
    (GbRange){ lead.times_ns[0],
               finding->range.end_ns + MAX ((finding->range.end_ns - lead.times_ns[0]) / 50, GB_NS_PER_MS) };
  before.filter = gb_say (run, "[Time]:<=%s", first + (*first == '+'));
  gb_finding_add_evidence (finding, &scope, "Warnings and Errors");
  gb_finding_add_evidence (finding, &before, "Latest First");
}

static void
consider (GbRuleRun *run, Kind kind)
{
  static const char *const figures[][2] = { { "first", N_ ("Most frequent") },
                                            { "second", N_ ("Second") },
                                            { "third", N_ ("Third") } };
  static const char *const names[] = { "Fatal", "Error", "Failure" };
  static const char *const filters[] = { "[Level]:=\"Fatal\"", "[Level]:=\"Error\"",
                                         "[Failure Word]:<>\"\"" };
  const GbScope scope = { &gb_table_logs, gb_trace_get_info (run->trace)->full, filters[kind] };
  g_autoptr (GbRanking) kinds =
    gb_ranking_new (run, &scope, "Source", kind == FATAL ? "Message" : "Message Shape", "Count");
  const gint64 count = kinds->all.count;

  if (count == 0)
    return;

  GbFinding *finding = gb_rule_run_add (run, NULL, kinds->all.extent,
                                        kind == FATAL                               ? GB_URGENCY_HIGH
                                        : kind == ERRORS && count >= NOTABLE_ERRORS ? GB_URGENCY_MEDIUM
                                                                                    : GB_URGENCY_LOW,
                                        gb_ratio (count, kind == FATAL ? 1 : NOTABLE_ERRORS));
  const char *top = describe (run, gb_ranking_get (kinds, 0));

  finding->object = names[kind];
  finding->title =
    gb_say (run,
            kind == FATAL    ? ngettext ("The log has %s fatal entry", "The log has %s fatal entries", count)
            : kind == ERRORS ? ngettext ("The log has %s error", "The log has %s errors", count)
                             : ngettext ("%s entry with no level tells of a failure",
                                         "%s entries with no level tell of a failure", count),
            gb_say_count (run, count));
  finding->summary =
    kinds->ranks->len > 1
      ? gb_say (run, kinds->ranks->len < count ? _ ("The most frequent is %s") : _ ("One of them is %s"), top)
      : top;
  finding->next_step = count > 1
                         ? _ ("Read what was logged just before the first of them, in the second graph.")
                         : _ ("Read what was logged just before it, in the second graph.");
  if (kind == FAILURES)
    finding->next_step = gb_say (run, "%s %s", finding->next_step,
                                 _ ("They were found by words such as “failed”. For the kernel’s own levels, "
                                    "save its log with dmesg -x."));
  gb_finding_add_count (finding, "entries", N_ ("Entries"), count);
  for (guint i = 0; i < MIN (kinds->ranks->len, G_N_ELEMENTS (figures)); i++)
    gb_finding_add_text (finding, figures[i][0], figures[i][1], describe (run, gb_ranking_get (kinds, i)));
  add_evidence (run, finding, scope);
}

static gboolean
examine (GbRuleRun *run)
{
  if (!gb_table_is_recorded (&gb_table_logs, run->trace))
    return FALSE;
  for (Kind kind = FATAL; kind <= FAILURES; kind++)
    consider (run, kind);
  return TRUE;
}

const GbRule gb_rule_log_errors = { "log-errors", N_ ("errors in logs"), examine };
