/* Matches the start of a text against a pattern. perf quotes nothing and a task's name may hold anything, so
 * a name ends only where the rest of the pattern fits.
 *
 *   %s  a task's name, maybe empty    %d  an integer       space  one or more blanks
 *   %w  a word, up to a blank         %t  seconds, in ns   $      the end of the text
 */
#pragma once

#include <glib.h>

#define GB_PERF_MAX_CAPTURES 7

typedef struct
{
  const char *start;
  gsize length;
} GbPerfSpan;

typedef struct
{
  GbPerfSpan text;
  gint64 number;
} GbPerfCapture;

/* Fills one of @captures for each %. Returns the text after the match, or NULL. */
const char *gb_perf_match (const char *text, const char *pattern, GbPerfCapture *captures);

static inline gboolean
gb_perf_span_is (GbPerfSpan span, const char *text)
{
  return span.length == strlen (text) && memcmp (span.start, text, span.length) == 0;
}

static inline const char *
gb_perf_skip_blanks (const char *text)
{
  while (*text == ' ' || *text == '\t')
    text++;
  return text;
}
