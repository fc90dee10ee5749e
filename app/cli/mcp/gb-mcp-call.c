#include "app/cli/mcp/gb-mcp-call.h"

#include "app/cli/gb-naming-options.h"
#include "app/cli/gb-schema-options.h"
#include "app/cli/gb-trace-list.h"
#include "app/cli/gb-view-options.h"
#include "import/core/gb-log-settings.h"
#include "model/base/gb-error.h"
#include "model/base/gb-shell.h"
#include "model/base/gb-suggestion.h"
#include "model/base/gb-text.h"
#include "model/tables/gb-table-sampled.h"

#define PLAIN_IN_A_SHELL G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_./"

typedef struct
{
  const GbMcpTool *tool;
  json_object *arguments;
  GStrvBuilder *words;
  GString *window; /* the options of its command */
} Builder;

static gboolean
refuse (const char *name, const char *need, GError **error)
{
  g_set_error (error, GB_ERROR, GB_ERROR_USAGE, "“%s” needs %s", name, need);
  return FALSE;
}

static gboolean
is_given (const Builder *builder, const char *name)
{
  return json_object_object_get (builder->arguments, name) != NULL;
}

static void
append_word (GString *command, const char *word)
{
  g_autofree char *quoted = gb_shell_quote (word);

  g_string_append_c (command, ' ');
  g_string_append (command, *word != '\0' && word[strspn (word, PLAIN_IN_A_SHELL)] == '\0' ? word : quoted);
}

/* @value may be NULL. */
static void
append_option (GString *command, const char *name, const char *value)
{
  g_string_append_printf (command, " --%s", name);
  if (value != NULL)
    append_word (command, value);
}

/* As one word, so that no value is taken for an option. */
static void
add_option (const Builder *builder, const char *name, const char *value)
{
  g_autofree char *word = g_strconcat ("--", name, value != NULL ? "=" : "", value, NULL);

  g_strv_builder_add (builder->words, word);
  if (gb_view_options_have (name) && builder->tool->command != &gb_command_tables)
    append_option (builder->window, name, value);
}

/* NULL unless it is a text or a whole number. */
static const char *
get_word (json_object *value)
{
  const char *text = json_object_get_string (value);

  return json_object_is_type (value, json_type_int) ||
             (json_object_is_type (value, json_type_string) &&
              strlen (text) == (gsize) json_object_get_string_len (value))
           ? text
           : NULL;
}

/* Answers have times in nanoseconds, so those are taken with no unit, unless seconds may be meant. */
static gboolean
add_range (const Builder *builder, const GOptionEntry *option, json_object *value, GError **error)
{
  const gboolean is_pair = json_object_is_type (value, json_type_array) && gb_json_count (value) == 2;
  g_auto (GStrv) times = g_new0 (char *, 3);

  for (guint i = 0; i < 2; i++)
    {
      const char *time = is_pair ? get_word (json_object_array_get_idx (value, i)) : NULL;
      gint64 time_ns;
      const gboolean is_bare =
        time != NULL && g_ascii_string_to_signed (time, 10, G_MININT64, G_MAXINT64, &time_ns, NULL);

      if (time == NULL || (is_bare && i == 1 && time_ns < GB_NS_PER_MS))
        return refuse (option->long_name, "two times with units, as in [\"1.5s\", \"2000000000ns\"]", error);
      times[i] = g_strconcat (time, is_bare ? "ns" : "", NULL);
    }
  add_option (builder, option->long_name, times[0]);
  g_strv_builder_add (builder->words, times[1]);
  append_word (builder->window, times[1]);
  return TRUE;
}

static gboolean
add_argument (const Builder *builder, const GOptionEntry *option, const char *name, GError **error)
{
  json_object *value = json_object_object_get (builder->arguments, name);
  const gboolean takes_many = option->arg == G_OPTION_ARG_FILENAME_ARRAY;
  const gboolean is_list = takes_many && json_object_is_type (value, json_type_array);

  if (value == NULL)
    return TRUE;
  if (option->arg == G_OPTION_ARG_NONE)
    {
      if (json_object_get_boolean (value))
        add_option (builder, option->long_name, NULL);
      return json_object_is_type (value, json_type_boolean) || refuse (name, "true or false", error);
    }
  if (g_str_equal (option->arg_description, "FROM TO"))
    return add_range (builder, option, value, error);
  for (gsize i = 0; i < (is_list ? gb_json_count (value) : 1); i++)
    {
      const char *word = get_word (is_list ? json_object_array_get_idx (value, i) : value);

      if (word == NULL)
        return refuse (name, takes_many ? "a text, or a list of texts" : "a text or a whole number", error);
      add_option (builder, option->long_name, word);
    }
  return TRUE;
}

/* Any other name is refused, and so is every option that is not marked as safe. */
static gboolean
check_names (const Builder *builder, const GPtrArray *names, GError **error)
{
  json_object_iter member;

  json_object_object_foreachC (builder->arguments, member)
  {
    g_autofree char *option = g_strdelimit (g_strdup (member.key), "_", '-');
    const char *tool = builder->tool->command->name;

    if (g_strv_contains ((const char *const *) names->pdata, member.key))
      continue;
    if (gb_mcp_is_server_option (option))
      g_set_error (error, GB_ERROR, GB_ERROR_USAGE,
                   "%s has no argument “%s”; ask the user to start the server with --%s", tool, member.key,
                   option);
    else
      gb_set_name_error (error, GB_ERROR_USAGE, member.key, (const char *const *) names->pdata,
                         "%s has no argument “%s”", tool, member.key);
    return FALSE;
  }
  return TRUE;
}

static gboolean
add_arguments (const Builder *builder, GError **error)
{
  const GbMcpTool *tool = builder->tool;
  g_autoptr (GArray) options = gb_mcp_tool_list_options (tool);
  g_autoptr (GPtrArray) names = g_ptr_array_new_null_terminated (options->len, g_free, TRUE);

  for (guint i = 0; i < options->len; i++)
    {
      g_ptr_array_add (names, gb_mcp_name_argument (&g_array_index (options, GOptionEntry, i)));
      if (!add_argument (builder, &g_array_index (options, GOptionEntry, i), names->pdata[i], error))
        return FALSE;
    }
  g_ptr_array_add (names, g_strdup ("trace"));
  g_ptr_array_add (names, g_strdup ("max_bytes"));
  if (tool->second_operand != NULL)
    g_ptr_array_add (names, g_strdup (tool->second_operand));
  return check_names (builder, names, error);
}

/* The reports of many traces, one after the other, would be cut before the ones that matter. */
static gboolean
needs_overview (const Builder *builder, const char *path)
{
  if (builder->tool->command != &gb_command_report || is_given (builder, "each"))
    return FALSE;

  g_autoptr (GArray) traces =
    gb_trace_list_new ((char *[]){ (char *) path, NULL }, gb_naming_options_get ()->joins_any_files);

  return gb_trace_list_count (traces) > 1;
}

static void
add_own_options (const Builder *builder, const GbMcpAccess *access, gboolean is_for_each)
{
  const GbMcpTool *tool = builder->tool;

  g_strv_builder_add (builder->words, tool->command == &gb_command_render ? "--output=-" : "--format=json");
  if (is_for_each && !is_given (builder, "each"))
    add_option (builder, "each", NULL);
  if (tool->usual_top != NULL && !is_given (builder, "top") &&
      !(is_for_each && tool->command == &gb_command_report))
    add_option (builder, "top", tool->usual_top);
  if (tool->command != &gb_command_source)
    return;
  add_option (builder, "source-path-only", NULL);
  for (char **folder = access->source_folders; folder != NULL && *folder != NULL; folder++)
    add_option (builder, "source-path", *folder);
  if (access->downloads_source)
    add_option (builder, "download-source", NULL);
}

/* The window must be told what `functions` and `source` assume. */
static void
append_code_question (const Builder *builder)
{
  if (!is_given (builder, "table"))
    append_option (builder->window, "table", gb_table_sampled.name);
  if (is_given (builder, "preset"))
    return;
  if (!is_given (builder, "table") && !is_given (builder, "keys"))
    append_option (builder->window, "key", "Stack");
  if (!is_given (builder, "data"))
    append_option (builder->window, "data", "sum(Count)");
}

/* Those that the server was started with. The person may be in another folder. */
static void
append_given_options (GString *command, const GOptionEntry *options)
{
  for (; options->long_name != NULL; options++)
    if (options->arg == G_OPTION_ARG_NONE && *(const gboolean *) options->arg_data)
      append_option (command, options->long_name, NULL);
    else if (options->arg == G_OPTION_ARG_FILENAME_ARRAY)
      for (char **path = *(char ***) options->arg_data; path != NULL && *path != NULL; path++)
        {
          g_autofree char *absolute = g_canonicalize_filename (*path, NULL);

          append_option (command, options->long_name, absolute);
        }
}

static void
append_log_options (GString *command)
{
  const GbNamingOptions *given = gb_naming_options_get ();
  g_auto (GStrv) patterns = gb_log_pattern_files_list ();

  if (given->log_year != 0)
    g_string_append_printf (command, " --log-year %u", given->log_year);
  if (given->log_zone != NULL)
    append_option (command, "log-zone", given->log_zone);
  for (guint i = 0; patterns[i] != NULL; i++)
    append_option (command, "log-patterns", patterns[i]);
}

static char *
make_window_command (const Builder *builder, const char *trace, const char *second, gboolean is_for_each)
{
  const GbMcpTool *tool = builder->tool;
  const char *symbol_path = gb_naming_options_get ()->symbol_path;
  GString *command = g_string_new ("goldbar");

  if (tool->command == &gb_command_functions || tool->command == &gb_command_source)
    append_code_question (builder);
  append_word (command, trace);
  if (second != NULL && !is_for_each)
    append_option (command, tool->window_option, second);
  g_string_append (command, is_for_each ? "" : builder->window->str);
  if (tool->window_part != NULL || is_for_each)
    append_option (command, "show", is_for_each ? "traces" : tool->window_part);
  append_given_options (command, gb_naming_option_entries);
  append_given_options (command, gb_schema_option_entries);
  append_log_options (command);
  /* The address of a server may hold a password, which an assistant should not get. */
  if (symbol_path != NULL && strchr (symbol_path, '@') == NULL)
    append_option (command, "symbol-path", symbol_path);
  else if (symbol_path != NULL && !gb_naming_options_get ()->wants_symbols)
    append_option (command, "symbols", NULL);
  return g_string_free (command, FALSE);
}

/* With @access, it is a trace. */
static char *
read_operand (json_object *arguments, const char *name, const GbMcpAccess *access, GError **error)
{
  const char *text = get_word (gb_json_get (arguments, name, json_type_string));

  if (!gb_text_is_empty (text))
    return access != NULL ? gb_mcp_access_find_trace (access, text, error) : g_strdup (text);
  refuse (name, access != NULL ? "the path of a trace" : "a text", error);
  return NULL;
}

static gboolean
read_size (json_object *arguments, guint32 *most_bytes, GError **error)
{
  return gb_cli_parse_number ("“max_bytes”",
                              json_object_get_string (json_object_object_get (arguments, "max_bytes")),
                              GB_LEAST_ANSWER_BYTES, GB_MOST_ANSWER_BYTES, most_bytes, error);
}

GbMcpCall *
gb_mcp_call_new (const GbMcpTool *tool, json_object *arguments, const GbMcpAccess *access, GError **error)
{
  g_autoptr (json_object) given = arguments != NULL ? json_object_get (arguments) : json_object_new_object ();
  g_autoptr (GStrvBuilder) words = g_strv_builder_new ();
  g_autoptr (GString) window = g_string_new (NULL);
  const Builder builder = { tool, given, words, window };
  const gboolean compares = gb_mcp_tool_compares (tool);
  guint32 most_bytes = GB_USUAL_ANSWER_BYTES;

  g_strv_builder_add (words, tool->command->name);

  g_autofree char *trace = add_arguments (&builder, error) && read_size (given, &most_bytes, error)
                             ? read_operand (given, "trace", access, error)
                             : NULL;
  g_autofree char *second = trace != NULL && tool->second_operand != NULL
                              ? read_operand (given, tool->second_operand, compares ? access : NULL, error)
                              : NULL;

  if (trace == NULL || (tool->second_operand != NULL && second == NULL))
    return NULL;
  const gboolean is_for_each =
    json_object_get_boolean (json_object_object_get (given, "each")) || needs_overview (&builder, trace);

  add_own_options (&builder, access, is_for_each);
  g_strv_builder_add_many (words, "--", trace, second, NULL);

  GbMcpCall *call = g_new (GbMcpCall, 1);

  *call = (GbMcpCall){ tool, g_strv_builder_end (words),
                       g_strdupv ((char *[]){ trace, compares ? second : NULL, NULL }),
                       make_window_command (&builder, trace, second, is_for_each), most_bytes };
  return call;
}

void
gb_mcp_call_free (GbMcpCall *call)
{
  g_strfreev (call->words);
  g_strfreev (call->traces);
  g_free (call->window_command);
  g_free (call);
}
