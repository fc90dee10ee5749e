/* A regular expression from a user, a profile or a regions file. One that takes too many steps on a text, or
 * too long on many, gives up for good: it then matches nothing, and whoever ran it must ask
 * gb_pattern_check() before using the answers. Thread-safe. */
#pragma once

#include <glib.h>

typedef struct GbPattern GbPattern;

typedef enum
{
  GB_PATTERN_WHOLE_TEXT, /* without regard to case or to line ends */
  GB_PATTERN_ANY_PART,
} GbPatternScope;

/* The time that the patterns of one query or one file have taken beyond their share. It starts zeroed, and
 * serves one thread. */
typedef struct
{
  gint64 excess_us;
} GbPatternBudget;

/* @shown is what a message calls it. NULL if @source is not valid. */
GbPattern *gb_pattern_new (const char *source, const char *shown, GbPatternScope scope);
void gb_pattern_free (GbPattern *pattern);

/* *@part, if asked for, gets the first group of a match, or else all of it. */
gboolean gb_pattern_match (GbPattern *pattern, const char *text, GbPatternBudget *budget, char **part);
/* Fails with G_REGEX_ERROR_MATCH once it has given up. */
gboolean gb_pattern_check (const GbPattern *pattern, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbPattern, gb_pattern_free)
