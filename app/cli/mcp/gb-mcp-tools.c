#include "app/cli/mcp/gb-mcp-tools.h"

#include "app/cli/gb-naming-options.h"
#include "app/cli/gb-schema-options.h"
#include "model/base/gb-error.h"
#include "model/base/gb-suggestion.h"

#define FILTER_HELP                                                                                          \
  ", as in [Process Name]:=\"dwm.exe\" AND [Duration]:>5ms. The operators are := :<> :< :> :<= :>= and :~= " \
  "(contains), with AND, OR and NOT"

static const GbMcpTool tools[] = {
  { &gb_command_info, "", .window_part = "system" },
  { &gb_command_check, "", .window_part = "health" },
  { &gb_command_report,
    "Start here. Each finding has “views” with its evidence: give a view’s table, preset, filter and times "
    "to "
    "pivot, with fold [\"unnamed\"] if frames end in !?, or to functions. For the table Wait Chain, give its "
    "times and the finding’s thread to why. A folder of traces gives those that stand out, the findings that "
    "recur, and a list of the traces with the most urgent first.",
    "3", .window_part = "issues" },
  { &gb_command_tables, "Give “table” for the columns and presets of one." },
  { &gb_command_pivot,
    "It needs “table”. Rows nest by key, and by frame under a stack key; “values” follow “columns”. Without "
    "“top” and “depth”, it leaves out deeper rows under 3%, and leaves Idle closed. For short stacks, fold "
    "“unnamed” or “system”, or invert them." },
  { &gb_command_functions,
    "By default of CPU Usage (Sampled), in samples, or with “each” in nanoseconds. Narrow it with “filter” "
    "and “range”. A function with no "
    "symbols is module!?.",
    "20", .window_part = "functions" },
  { &gb_command_source, "The text of a line is there only if the server was given its folder.",
    .required = "function" },
  { &gb_command_why,
    "Give the range of the delay. “summary” says where the time went, and “segments” are the longest parts.",
    "8", "thread" },
  { &gb_command_diff, "“trace” is the baseline, and may be named twice. It needs “table”.",
    .second_operand = "comparison", .window_option = "compare" },
  { &gb_command_sql,
    "One SELECT in SQLite’s dialect. The tables sql_tables (name, title) and sql_columns (table_name, name, "
    "type) list what there is. With “each”, the table traces lists those of a folder.",
    "100", .second_operand = "query", .window_option = "sql" },
  { &gb_command_render, "It gives a PNG image. It needs “table”, unless “chart” is timeline." },
};

const GbMcpTool *
gb_mcp_tools_find (const char *name, GError **error)
{
  const char *names[G_N_ELEMENTS (tools) + 1] = { NULL };

  for (gsize i = 0; i < G_N_ELEMENTS (tools); i++)
    {
      if (g_str_equal (name, tools[i].command->name))
        return &tools[i];
      names[i] = tools[i].command->name;
    }
  gb_set_name_error (error, GB_ERROR_USAGE, name, names, "there is no tool “%s”", name);
  return NULL;
}

gboolean
gb_mcp_tool_compares (const GbMcpTool *tool)
{
  return tool->command == &gb_command_diff;
}

GArray *
gb_mcp_tool_list_options (const GbMcpTool *tool)
{
  GArray *options = gb_cli_list_options (tool->command);

  for (guint i = options->len; i-- > 0;)
    if ((g_array_index (options, GOptionEntry, i).flags & GB_OPTION_SAFE) == 0)
      g_array_remove_index (options, i);
  return options;
}

gboolean
gb_mcp_is_server_option (const char *name)
{
  const GOptionEntry *const lists[] = { gb_naming_option_entries, gb_schema_option_entries };

  for (gsize i = 0; i < G_N_ELEMENTS (lists); i++)
    for (const GOptionEntry *option = lists[i]; option->long_name != NULL; option++)
      if (g_str_equal (option->long_name, name))
        return TRUE;
  return g_str_equal (name, "source-path") || g_str_equal (name, "download-source");
}

char *
gb_mcp_name_argument (const GOptionEntry *option)
{
  return g_str_equal (option->long_name, "key") ? g_strdup ("keys")
                                                : g_strdelimit (g_strdup (option->long_name), "-", '_');
}

static json_object *
add_property (json_object *properties, const char *name, const char *type, const char *description)
{
  json_object *property = gb_json_set (properties, name, json_object_new_object ());

  gb_json_set_text (property, "type", type);
  gb_json_set_text (property, "description", description);
  if (g_str_equal (type, "array"))
    gb_json_set_text (gb_json_set (property, "items", json_object_new_object ()), "type", "string");
  return property;
}

static char *
describe_option (const GbMcpTool *tool, const GOptionEntry *option)
{
  if (g_str_equal (option->long_name, "each"))
    return g_strdup ("Ask all the separate traces in and below the folder “trace”. Each table then has the "
                     "columns Trace, Computer, OS Build and Recording Date");
  if (g_str_equal (option->long_name, "top") && tool->usual_top != NULL)
    return g_strdup_printf ("%.*s; by default %s", (int) strcspn (option->description, ";"),
                            option->description, tool->usual_top);
  return g_strconcat (option->description,
                      g_str_equal (option->long_name, "filter") ? FILTER_HELP
                      : g_str_equal (option->long_name, "data") ? ", as in [\"sum(Count)\"]"
                      : g_strcmp0 (option->arg_description, "FROM TO") == 0
                        ? ". Two times with units, as in [\"1.5s\", \"2000000000ns\"]"
                        : "",
                      NULL);
}

static const char *
choose_type (const GOptionEntry *option)
{
  const char *value = option->arg_description;

  if (option->arg == G_OPTION_ARG_NONE)
    return "boolean";
  if (g_str_equal (value, "N") || g_str_equal (value, "TID"))
    return "integer";
  /* Conditions are joined within a filter. */
  return g_str_equal (value, "FROM TO") ||
             (option->arg == G_OPTION_ARG_FILENAME_ARRAY && !g_str_equal (value, "QUERY"))
           ? "array"
           : "string";
}

static json_object *
make_schema (const GbMcpTool *tool)
{
  g_autoptr (GArray) options = gb_mcp_tool_list_options (tool);
  json_object *schema = json_object_new_object ();

  gb_json_set_text (schema, "type", "object");

  json_object *properties = gb_json_set (schema, "properties", json_object_new_object ());

  add_property (properties, "trace", "string", "The path of a trace: a file, an archive or a folder");
  if (tool->second_operand != NULL)
    add_property (properties, tool->second_operand, "string",
                  gb_mcp_tool_compares (tool) ? "The path of the trace to compare with it" : "The SELECT");
  for (guint i = 0; i < options->len; i++)
    {
      const GOptionEntry *option = &g_array_index (options, GOptionEntry, i);
      g_autofree char *name = gb_mcp_name_argument (option);
      g_autofree char *description = describe_option (tool, option);

      add_property (properties, name, choose_type (option), description);
    }
  if (tool->command != &gb_command_render)
    add_property (properties, "max_bytes", "integer",
                  "Cut the answer to about this size; by default " G_STRINGIFY (GB_USUAL_ANSWER_BYTES));
  gb_json_set (schema, "required",
               gb_json_new_texts ((const char *const[]){
                 "trace", tool->second_operand != NULL ? tool->second_operand : tool->required, NULL }));
  gb_json_set (schema, "additionalProperties", json_object_new_boolean (FALSE));
  return schema;
}

json_object *
gb_mcp_tools_describe (const GbMcpAccess *access)
{
  json_object *list = json_object_new_array ();

  for (gsize i = 0; i < G_N_ELEMENTS (tools); i++)
    {
      g_autofree char *description = g_strjoin (" ", tools[i].command->summary, tools[i].advice, NULL);
      json_object *tool = json_object_new_object ();

      json_object_array_add (list, tool);
      gb_json_set_text (tool, "name", tools[i].command->name);
      gb_json_set_text (tool, "description", g_strchomp (description));
      gb_json_set (tool, "inputSchema", make_schema (&tools[i]));

      json_object *hints = gb_json_set (tool, "annotations", json_object_new_object ());

      gb_json_set (hints, "readOnlyHint", json_object_new_boolean (TRUE));
      gb_json_set (hints, "openWorldHint", json_object_new_boolean (gb_mcp_access_uses_network (access)));
    }
  return list;
}
