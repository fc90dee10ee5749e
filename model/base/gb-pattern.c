#include "model/base/gb-pattern.h"

#include <glib/gi18n.h>

/* For one text: PCRE's steps, and its memory in KiB. */
#define LIMITS "(*LIMIT_MATCH=10000000)(*LIMIT_HEAP=65536)"
/* The time allowed per text. A sound pattern takes a few microseconds, so it never uses up its budget. */
#define SHARE_US 200
#define BUDGET_US (G_USEC_PER_SEC * G_GINT64_CONSTANT (5))
#define MAX_SHOWN_CHARACTERS 80

struct GbPattern
{
  GRegex *regex;
  char *shown;
  gint has_given_up;
};

GbPattern *
gb_pattern_new (const char *source, const char *shown, GbPatternScope scope)
{
  const gboolean is_whole = scope == GB_PATTERN_WHOLE_TEXT;
  /* Compile it alone first: once wrapped, "a)|(b" would be valid and escape the anchors. */
  g_autoptr (GRegex) alone = g_regex_new (source, 0, 0, NULL);
  /* PCRE's step limit starts anew at each start position, so anchor the pattern to have only one. */
  g_autofree char *bounded = g_strconcat (LIMITS "\\A", is_whole ? "" : "(?s:.*?)\\K", "(?:", source, "\\E)",
                                          is_whole ? "\\z" : "", NULL);
  GRegex *regex =
    alone != NULL ? g_regex_new (bounded, is_whole ? G_REGEX_CASELESS | G_REGEX_DOTALL : 0, 0, NULL) : NULL;

  if (regex == NULL)
    return NULL;

  GbPattern *pattern = g_new (GbPattern, 1);

  *pattern =
    (GbPattern){ regex, g_utf8_substring (shown, 0, MIN (g_utf8_strlen (shown, -1), MAX_SHOWN_CHARACTERS)) };
  return pattern;
}

void
gb_pattern_free (GbPattern *pattern)
{
  g_regex_unref (pattern->regex);
  g_free (pattern->shown);
  g_free (pattern);
}

gboolean
gb_pattern_match (GbPattern *pattern, const char *text, GbPatternBudget *budget, char **part)
{
  if (g_atomic_int_get (&pattern->has_given_up) || budget->excess_us > BUDGET_US)
    return FALSE;

  const gint64 start_us = g_get_monotonic_time ();
  g_autoptr (GMatchInfo) match = NULL;
  g_autoptr (GError) error = NULL;
  const gboolean matches = g_regex_match_full (pattern->regex, text, -1, 0, 0, &match, &error);

  budget->excess_us = MAX (budget->excess_us + g_get_monotonic_time () - start_us - SHARE_US, 0);
  /* The other patterns of this budget need not try any more. */
  if (error != NULL)
    budget->excess_us = BUDGET_US + 1;
  if (budget->excess_us > BUDGET_US)
    g_atomic_int_set (&pattern->has_given_up, TRUE);
  if (matches && part != NULL)
    *part = g_match_info_fetch (match, g_match_info_get_match_count (match) > 1);
  return matches;
}

gboolean
gb_pattern_check (const GbPattern *pattern, GError **error)
{
  if (!g_atomic_int_get (&pattern->has_given_up))
    return TRUE;
  g_set_error (error, G_REGEX_ERROR, G_REGEX_ERROR_MATCH,
               _ ("the regular expression “%s” gave up, as it tries too many ways to match. A repeat inside "
                  "a repeat, as in (a+)*, is the usual cause"),
               pattern->shown);
  return FALSE;
}
