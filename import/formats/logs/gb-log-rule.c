#include "import/formats/logs/gb-log-rule.h"

#include <glib/gi18n.h>

#include "model/base/gb-error.h"
#include "model/base/gb-suggestion.h"

/* An expression that backtracks more than this does not match. */
#define MATCH_LIMIT "(*LIMIT_MATCH=20000)"
#define MAX_DIGITS 18
#define FRACTION_DIGITS 9

static const char *const field_names[GB_N_LOG_FIELDS + 1] = {
  "year",     "month",   "day",     "hour",         "minute",       "second", "fraction",
  "ampm",     "zone",    "seconds", "milliseconds", "microseconds", "delta",  "level",
  "priority", "source",  "channel", "computer",     "process",      "pid",    "thread",
  "tid",      "message", "name",    "duration",     "unit",         "whole",
};

typedef struct
{
  GbLogField field;
  int number;
} Group;

struct GbLogRule
{
  GRegex *regex;
  GArray *groups;
};

void
gb_log_rule_free (GbLogRule *rule)
{
  g_clear_pointer (&rule->regex, g_regex_unref);
  g_array_unref (rule->groups);
  g_free (rule);
}

/* The length of "(?<" or "(?P<" at @text, if a name follows; else 0. */
static gsize
measure_opening (const char *text)
{
  const gsize length = g_str_has_prefix (text, "(?<") ? 3 : g_str_has_prefix (text, "(?P<") ? 4 : 0;

  return length > 0 && g_ascii_isalpha (text[length]) ? length : 0;
}

/* A field may have several groups, but GLib gives the number of only one for each name. So each group gets a
 * name of its own: "g" and its place in the list. */
static char *
rename_groups (const char *expression, GArray *groups, GError **error)
{
  g_autoptr (GString) renamed = g_string_new (MATCH_LIMIT);

  for (const char *next = expression; *next != '\0';)
    {
      const gsize opening = measure_opening (next);
      const gsize size = opening > 0                        ? opening + strcspn (next + opening, ">")
                         : *next == '\\' && next[1] != '\0' ? 2
                                                            : 1;
      g_autofree char *name = opening > 0 ? g_strndup (next + opening, size - opening) : NULL;
      Group group = { 0 };

      while (name != NULL && group.field < GB_N_LOG_FIELDS && !g_str_equal (name, field_names[group.field]))
        group.field++;
      if (group.field == GB_N_LOG_FIELDS)
        {
          gb_set_name_error (error, GB_ERROR_DEFINITION, name, field_names, _ ("there is no field “%s”"),
                             name);
          return NULL;
        }
      if (name != NULL)
        g_string_append_printf (renamed, "(?<g%u", g_array_append_val (groups, group)->len - 1);
      else
        g_string_append_len (renamed, next, (gssize) size);
      next += size;
    }
  return g_strdup (renamed->str);
}

GbLogRule *
gb_log_rule_new (const char *expression, GError **error)
{
  g_autoptr (GbLogRule) rule = g_new0 (GbLogRule, 1);
  g_autoptr (GError) fault = NULL;

  rule->groups = g_array_new (FALSE, FALSE, sizeof (Group));

  g_autofree char *renamed = rename_groups (expression, rule->groups, error);

  if (renamed == NULL)
    return NULL;
  rule->regex = g_regex_new (renamed, G_REGEX_ANCHORED | G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, &fault);
  if (rule->regex == NULL)
    {
      /* Before its reason, GLib quotes the expression, which is no longer the one that the user wrote. */
      const char *colon = strrchr (fault->message, ':');

      g_set_error (error, GB_ERROR, GB_ERROR_DEFINITION, _ ("the regular expression is faulty%s"),
                   colon != NULL ? colon : "");
      return NULL;
    }
  for (guint i = 0; i < rule->groups->len; i++)
    {
      g_autofree char *name = g_strdup_printf ("g%u", i);

      g_array_index (rule->groups, Group, i).number = g_regex_get_string_number (rule->regex, name);
    }
  return g_steal_pointer (&rule);
}

gboolean
gb_log_rule_has (const GbLogRule *rule, GbLogField field)
{
  for (guint i = 0; i < rule->groups->len; i++)
    if (g_array_index (rule->groups, Group, i).field == field)
      return TRUE;
  return FALSE;
}

/* The expression matches bytes, so a place within a character moves past it. */
static int
skip_to_character (GbLogSpan text, int place)
{
  while ((gsize) place < text.length && (text.start[place] & 0xc0) == 0x80)
    place++;
  return place;
}

static GbLogSpan
cut_span (GbLogSpan text, int start, int end)
{
  const int first = skip_to_character (text, start);

  return (GbLogSpan){ text.start + first, skip_to_character (text, end) - first };
}

gboolean
gb_log_rule_match (const GbLogRule *rule, GbLogSpan text, GbLogMatch *match)
{
  g_autoptr (GMatchInfo) info = NULL;
  int start = 0;
  int end = 0;

  if (!g_regex_match_full (rule->regex, text.start, (gssize) text.length, 0, 0, &info, NULL) ||
      !g_match_info_fetch_pos (info, 0, &start, &end))
    return FALSE;
  *match = (GbLogMatch){ .fields[GB_LOG_FIELD_MESSAGE] = cut_span (text, end, (int) text.length) };
  for (guint i = 0; i < rule->groups->len; i++)
    {
      const Group *group = &g_array_index (rule->groups, Group, i);

      if (group->number > 0 && g_match_info_fetch_pos (info, group->number, &start, &end) && start >= 0 &&
          end >= start)
        match->fields[group->field] = cut_span (text, start, end);
    }
  return TRUE;
}

gint64
gb_log_span_to_number (GbLogSpan span, gint64 otherwise)
{
  gint64 number = 0;

  if (span.length == 0 || span.length > MAX_DIGITS)
    return otherwise;
  for (gsize i = 0; i < span.length; i++)
    {
      if (!g_ascii_isdigit (span.start[i]))
        return otherwise;
      number = number * 10 + (span.start[i] - '0');
    }
  return number;
}

gint64
gb_log_span_to_fraction (GbLogSpan span)
{
  gint64 billionths =
    gb_log_span_to_number ((GbLogSpan){ span.start, MIN (span.length, FRACTION_DIGITS) }, 0);

  for (gsize i = span.length; i < FRACTION_DIGITS; i++)
    billionths *= 10;
  return billionths;
}

gboolean
gb_log_span_starts_with (GbLogSpan span, const char *prefix)
{
  /* The first test is quick, and mostly enough: letters differ from their capitals in one bit. */
  return span.length > 0 && (*span.start | 0x20) == (*prefix | 0x20) && span.length >= strlen (prefix) &&
         g_ascii_strncasecmp (span.start, prefix, strlen (prefix)) == 0;
}

const char *
gb_log_span_to_name (GbLogSpan span, char name[GB_LOG_NAME_BYTES])
{
  gsize length = MIN (span.length, GB_LOG_NAME_BYTES - 1);

  while (length > 0 && length < span.length && (span.start[length] & 0xc0) == 0x80)
    length--;
  if (length > 0)
    memcpy (name, span.start, length);
  name[length] = '\0';
  return name;
}
