#include "import/formats/logs/gb-log-survey.h"

#include "import/formats/logs/gb-log-text.h"

#define MARGIN_CHARACTERS " \t>"
#define TEXT_TEST_BYTES 512
#define MAX_TIME_BYTES 1024

/* These thresholds are documented in docs/logs.md. */
#define MANY_ENTRIES 10
#define LINES_PER_ENTRY_OF_MANY 20
#define LINES_PER_ENTRY_OF_FEW 4

typedef struct
{
  guint n_entries;
  gboolean starts_with_entry;
  gboolean has_two_in_a_row;
  guint last_line; /* with an entry, counted from 1 */
  char margin[GB_LOG_MARGIN_BYTES];
  guint margin_lead; /* how many more entries have that margin than another */
} Tally;

gboolean
gb_log_looks_like_text (const guint8 *head, gsize size)
{
  /* Text, even in UTF-16, has no two zeros in a row. */
  return size > 0 && memmem (head, MIN (size, TEXT_TEST_BYTES), "\0\0", 2) == NULL;
}

static void
count_entry (Tally *tally, const char *margin, guint line, gboolean is_first_line)
{
  tally->has_two_in_a_row |= tally->n_entries++ > 0 && line == tally->last_line + 1;
  tally->last_line = line;
  tally->starts_with_entry |= is_first_line;
  /* Boyer and Moore's majority vote. */
  if (tally->margin_lead == 0)
    g_strlcpy (tally->margin, margin, sizeof tally->margin);
  if (g_str_equal (tally->margin, margin))
    tally->margin_lead++;
  else
    tally->margin_lead--;
}

/* Returns the number of lines with text, but for comments such as those above a log of IIS. */
static guint
count_entries (const GbLogPatterns *patterns, GbLogText *text, Tally *tallies)
{
  guint n_lines = 0;
  gboolean has_comments = FALSE;
  GbLogMatch match;

  for (GbLogSpan line; gb_log_text_next (text, &line, NULL);)
    {
      const gsize n_margin = MIN (strspn (line.start, MARGIN_CHARACTERS), GB_LOG_MARGIN_BYTES - 1);
      const GbLogSpan rest = { line.start + n_margin, MIN (line.length - n_margin, MAX_TIME_BYTES) };
      char margin[GB_LOG_MARGIN_BYTES];

      g_strlcpy (margin, line.start, n_margin + 1);
      has_comments |= *rest.start == '#';
      n_lines += rest.length > 0 && *rest.start != '#';
      for (guint i = 0; rest.length > 0 && i < patterns->list->len; i++)
        if (gb_log_patterns_match (patterns, patterns->list->pdata[i], GB_LOG_RULE_ENTRY, rest, &match))
          count_entry (&tallies[i], margin, n_lines, n_lines == 1 && !has_comments);
    }
  return n_lines;
}

gboolean
gb_log_survey (const GbLogPatterns *patterns, const guint8 *head, gsize size, GbLogSurvey *survey)
{
  if (!gb_log_looks_like_text (head, size))
    return FALSE;

  g_autoptr (GInputStream) stream = g_memory_input_stream_new_from_data (head, (gssize) size, NULL);
  g_autofree Tally *tallies = g_new0 (Tally, patterns->list->len);
  g_auto (GbLogText) text;
  guint most = 0;
  guint chosen = 0;

  gb_log_text_init (&text, stream, "", NULL);

  const guint n_lines = count_entries (patterns, &text, tallies);

  for (guint i = 0; i < patterns->list->len; i++)
    most = MAX (most, tallies[i].n_entries);
  /* The later patterns are the more general, and match what the earlier ones do. */
  while (tallies[chosen].n_entries * 2 < most)
    chosen++;
  survey->pattern = patterns->list->pdata[chosen];
  g_strlcpy (survey->margin, tallies[chosen].margin, sizeof survey->margin);
  return most > 0 &&
         (tallies[chosen].starts_with_entry || tallies[chosen].has_two_in_a_row ||
          n_lines <= most * (most >= MANY_ENTRIES ? LINES_PER_ENTRY_OF_MANY : LINES_PER_ENTRY_OF_FEW));
}
