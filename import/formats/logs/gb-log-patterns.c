#include "import/formats/logs/gb-log-patterns.h"

#include <glib/gi18n.h>

#include "import/core/gb-log-settings.h"
#include "import/gb-log-resources.h"
#include "model/base/gb-encoding.h"
#include "model/base/gb-error.h"
#include "model/base/gb-files.h"
#include "model/base/gb-suggestion.h"
#include "model/base/gb-text.h"

#define MAX_EXPRESSION_BYTES 8192
#define MAX_STATEMENTS 500

static const char *const keys[] = { "Entry", "Skip", "Duration", "Fact", "Zone", NULL };

typedef struct
{
  GbLogPatterns *patterns;
  GHashTable *pieces; /* name -> expression */
  GbLogPattern *general;
  GbLogPattern *current;
} Parser;

/* The built-in ones are compiled once, and shared. */
static GbLogPatterns *built_in;
static GHashTable *built_in_pieces;

static void
clear_pattern (gpointer data)
{
  GbLogPattern *pattern = data;

  for (GbLogRuleKind kind = 0; kind < GB_N_LOG_RULE_KINDS; kind++)
    g_ptr_array_unref (pattern->rules[kind]);
  g_free (pattern->name);
  g_free (pattern->zone);
}

static void
release_pattern (gpointer pattern)
{
  g_atomic_rc_box_release_full (pattern, clear_pattern);
}

static gpointer
share_pattern (gconstpointer pattern, gpointer unused)
{
  return g_atomic_rc_box_acquire ((gpointer) pattern);
}

static GbLogPattern *
add_pattern (GPtrArray *list, const char *name)
{
  GbLogPattern *pattern = g_atomic_rc_box_new0 (GbLogPattern);

  pattern->name = g_strdup (name);
  for (GbLogRuleKind kind = 0; kind < GB_N_LOG_RULE_KINDS; kind++)
    pattern->rules[kind] = g_ptr_array_new_with_free_func ((GDestroyNotify) gb_log_rule_free);
  g_ptr_array_add (list, pattern);
  return pattern;
}

static GbLogPatterns *
new_patterns (void)
{
  const GbLogPatterns patterns = { g_ptr_array_new_with_free_func (release_pattern),
                                   g_ptr_array_new_with_free_func (release_pattern) };

  return g_memdup2 (&patterns, sizeof patterns);
}

void
gb_log_patterns_free (GbLogPatterns *patterns)
{
  g_ptr_array_unref (patterns->list);
  g_ptr_array_unref (patterns->general);
  g_free (patterns);
}

static gboolean
fail (GError **error, const char *reason)
{
  g_set_error_literal (error, GB_ERROR, GB_ERROR_DEFINITION, reason);
  return FALSE;
}

/* Replaces each %{name}. */
static char *
expand (const Parser *parser, const char *text, GError **error)
{
  g_autoptr (GString) out = g_string_new (NULL);

  while (*text != '\0' && out->len <= MAX_EXPRESSION_BYTES)
    {
      const char *end =
        g_str_has_prefix (text, "%{") && g_ascii_isalpha (text[2]) ? strchr (text, '}') : NULL;

      if (end == NULL)
        {
          g_string_append_c (out, *text++);
          continue;
        }

      g_autofree char *name = g_strndup (text + 2, end - text - 2);
      const char *piece = g_hash_table_lookup (parser->pieces, name);

      if (piece == NULL && built_in_pieces != NULL)
        piece = g_hash_table_lookup (built_in_pieces, name);
      if (piece == NULL)
        {
          g_set_error (error, GB_ERROR, GB_ERROR_DEFINITION, _ ("no line above defines “%s”"), name);
          return NULL;
        }
      g_string_append_printf (out, "(?:%s)", piece);
      text = end + 1;
    }
  if (out->len <= MAX_EXPRESSION_BYTES)
    return g_strdup (out->str);
  fail (error, _ ("the regular expression is too long"));
  return NULL;
}

static gboolean
has_time (const GbLogRule *rule)
{
  return (gb_log_rule_has (rule, GB_LOG_FIELD_MONTH) && gb_log_rule_has (rule, GB_LOG_FIELD_DAY) &&
          gb_log_rule_has (rule, GB_LOG_FIELD_HOUR)) ||
         gb_log_rule_has (rule, GB_LOG_FIELD_SECONDS) || gb_log_rule_has (rule, GB_LOG_FIELD_MILLISECONDS) ||
         gb_log_rule_has (rule, GB_LOG_FIELD_MICROSECONDS) || gb_log_rule_has (rule, GB_LOG_FIELD_DELTA);
}

static gboolean
add_rule (const Parser *parser, GbLogRuleKind kind, const char *expression, GError **error)
{
  g_autoptr (GbLogRule) rule = gb_log_rule_new (expression, error);

  if (rule == NULL)
    return FALSE;
  if (kind == GB_LOG_RULE_ENTRY && !has_time (rule))
    return fail (error, _ ("an Entry needs a time: the fields month, day and hour, or one of seconds, "
                           "milliseconds, microseconds and delta"));
  if (kind == GB_LOG_RULE_DURATION &&
      !(gb_log_rule_has (rule, GB_LOG_FIELD_DURATION) && gb_log_rule_has (rule, GB_LOG_FIELD_UNIT)))
    return fail (error, _ ("a Duration needs the fields duration and unit"));
  g_ptr_array_add (parser->current->rules[kind], g_steal_pointer (&rule));
  return TRUE;
}

static gboolean
set_key (const Parser *parser, const char *key, const char *value, GError **error)
{
  g_autofree char *expression = expand (parser, value, error);
  guint index = 0;

  if (expression == NULL)
    return FALSE;
  if (*key == '%')
    {
      g_hash_table_insert (parser->pieces, g_strdup (key + 1), g_steal_pointer (&expression));
      return TRUE;
    }
  while (keys[index] != NULL && g_ascii_strcasecmp (key, keys[index]) != 0)
    index++;
  if (keys[index] == NULL)
    {
      gb_set_name_error (error, GB_ERROR_DEFINITION, key, keys, _ ("there is no key “%s”"), key);
      return FALSE;
    }
  if (parser->current == parser->general && (index == GB_LOG_RULE_ENTRY || index == GB_N_LOG_RULE_KINDS))
    return fail (error, _ ("a name in brackets must come first, such as [My Server]"));
  if (index < GB_N_LOG_RULE_KINDS)
    return add_rule (parser, index, expression, error);

  g_autoptr (GError) fault = NULL;
  g_autoptr (GTimeZone) zone = gb_log_zone_parse (value, &fault);

  gb_text_set (&parser->current->zone, value);
  return zone != NULL || fail (error, fault->message);
}

static gboolean
parse_statement (Parser *parser, char *line, GError **error)
{
  char *equals = strchr (line, '=');

  if (*line == '[' && g_str_has_suffix (line, "]"))
    {
      line[strlen (line) - 1] = '\0';
      parser->current = add_pattern (parser->patterns->list, g_strstrip (line + 1));
      return TRUE;
    }
  if (equals == NULL)
    return fail (error, _ ("a line must be a name in brackets, “Key = value”, or a comment after #"));
  *equals = '\0';
  return set_key (parser, g_strchomp (line), g_strchug (equals + 1), error);
}

static gboolean
parse (GbLogPatterns *patterns, GHashTable *pieces, const char *text, GError **error)
{
  GbLogPattern *general = add_pattern (patterns->general, NULL);
  Parser parser = { patterns, pieces, general, general };
  g_auto (GStrv) lines = g_regex_split_simple ("\r*\n|\r", text, G_REGEX_RAW, 0);
  guint n_statements = 0;

  for (guint i = 0; lines[i] != NULL; i++)
    {
      char *line = g_strstrip (lines[i]);

      if (*line == '\0' || *line == '#')
        continue;
      if (++n_statements > MAX_STATEMENTS ? fail (error, _ ("the file has over 500 rules"))
                                          : parse_statement (&parser, line, error))
        continue;
      g_prefix_error (error, _ ("line %u: "), i + 1);
      return FALSE;
    }
  return TRUE;
}

static GHashTable *
new_pieces (void)
{
  return g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
}

static gpointer
load_built_in (gpointer unused)
{
  g_autoptr (GBytes) text =
    g_resource_lookup_data (gb_log_get_resource (), "/org/goldbar/Goldbar/logs/built-in.gblog", 0, NULL);
  g_autoptr (GError) error = NULL;
  GHashTable *pieces = new_pieces ();

  built_in = new_patterns ();
  if (!parse (built_in, pieces, g_bytes_get_data (text, NULL), &error))
    g_error ("built-in.gblog: %s", error->message);
  built_in_pieces = pieces;
  return NULL;
}

static gboolean
add_bytes (GbLogPatterns *patterns, const char *bytes, gsize size, GError **error)
{
  g_autofree char *text = gb_encoding_decode (bytes, size, NULL, error);
  g_autoptr (GHashTable) pieces = new_pieces ();

  return text != NULL && parse (patterns, pieces, text, error);
}

static gboolean
add_file (GbLogPatterns *patterns, const char *path, GError **error)
{
  gsize size = 0;
  g_autofree char *bytes = gb_files_read (path, &size, error);
  g_autofree char *name = g_filename_display_name (path);

  if (bytes == NULL)
    return FALSE;
  if (add_bytes (patterns, bytes, size, error))
    return TRUE;
  g_prefix_error (error, "%s: ", name);
  return FALSE;
}

static GbLogPatterns *
begin_patterns (void)
{
  static GOnce once = G_ONCE_INIT;

  g_once (&once, load_built_in, NULL);
  return new_patterns ();
}

GbLogPatterns *
gb_log_patterns_parse (const char *bytes, gsize size, GError **error)
{
  g_autoptr (GbLogPatterns) patterns = begin_patterns ();

  return add_bytes (patterns, bytes, size, error) ? g_steal_pointer (&patterns) : NULL;
}

GbLogPatterns *
gb_log_patterns_load (GError **error)
{
  g_auto (GStrv) paths = gb_log_pattern_files_list ();
  GbLogPatterns *patterns = begin_patterns ();
  for (guint i = 0; paths[i] != NULL; i++)
    if (!add_file (patterns, paths[i], error))
      {
        g_ptr_array_set_size (patterns->list, 0);
        g_ptr_array_set_size (patterns->general, 0);
        break;
      }
  g_ptr_array_extend (patterns->list, built_in->list, share_pattern, NULL);
  g_ptr_array_extend (patterns->general, built_in->general, share_pattern, NULL);
  return patterns;
}

static gboolean
match_any (const GPtrArray *rules, GbLogSpan text, GbLogMatch *match)
{
  for (guint i = 0; i < rules->len; i++)
    if (gb_log_rule_match (rules->pdata[i], text, match))
      return TRUE;
  return FALSE;
}

gboolean
gb_log_patterns_match (const GbLogPatterns *patterns, const GbLogPattern *pattern, GbLogRuleKind kind,
                       GbLogSpan text, GbLogMatch *match)
{
  gboolean is_found = match_any (pattern->rules[kind], text, match);

  for (guint i = 0; !is_found && i < patterns->general->len; i++)
    is_found = match_any (((const GbLogPattern *) patterns->general->pdata[i])->rules[kind], text, match);
  return is_found;
}
