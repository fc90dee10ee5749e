#include <glib/gi18n.h>

#include "app/cli/gb-cli.h"
#include "app/cli/gb-grid.h"
#include "app/cli/gb-json.h"
#include "app/cli/gb-row-counts.h"
#include "model/analysis/machine/gb-facts.h"
#include "model/table/gb-format.h"
#include "model/table/gb-table-registry.h"

static void
add_defects (JsonBuilder *json, const GbTrace *trace)
{
  guint n_defects;
  const GbDefect *defects = gb_trace_get_defects (trace, &n_defects);

  gb_json_begin_array (json, "defects");
  for (guint i = 0; i < n_defects; i++)
    {
      json_builder_begin_object (json);
      gb_json_add_text (json, "name", gb_defect_get_name (defects[i].kind));
      gb_json_add_number (json, "count", (gint64) defects[i].count);
      gb_json_add_boolean (json, "damage", gb_defect_is_damage (defects[i].kind));
      gb_json_add_text (json, "explanation", gb_defect_explain (defects[i].kind));
      gb_json_add_number (json, "file_offset", defects[i].file_offset);
      gb_json_add_number (json, "cpu", defects[i].cpu);
      gb_json_add_number (json, "time", defects[i].time_ns);
      json_builder_end_object (json);
    }
  json_builder_end_array (json);
}

static void
add_tables (JsonBuilder *json, const guint32 *counts)
{
  gb_json_begin_array (json, "tables");
  for (const GbTable *const *table = gb_tables_list (); *table != NULL; table++)
    if (counts[table - gb_tables_list ()] > 0)
      {
        json_builder_begin_object (json);
        gb_json_add_text (json, "name", (*table)->name);
        gb_json_add_number (json, "rows", counts[table - gb_tables_list ()]);
        json_builder_end_object (json);
      }
  json_builder_end_array (json);
}

static JsonBuilder *
describe (const GbTrace *trace, const guint32 *counts)
{
  const GbTraceInfo *info = gb_trace_get_info (trace);
  JsonBuilder *json = json_builder_begin_object (json_builder_new ());
  guint32 nanoseconds;
  g_autoptr (GDateTime) start = gb_trace_get_wall_time (trace, 0, &nanoseconds);
  g_autoptr (GDateTime) exact_start = start != NULL ? g_date_time_add (start, nanoseconds / 1000) : NULL;
  g_autofree char *start_text =
    exact_start != NULL ? g_date_time_format (exact_start, "%Y-%m-%dT%H:%M:%S.%f%:z") : NULL;
  const struct
  {
    const char *name;
    gint64 value;
  } numbers[] = {
    { "os_build", info->os_build },
    { "cpus", info->n_cpus },
    { "cpu_mhz", info->cpu_mhz },
    { "pointer_size", info->pointer_size },
    { "duration", gb_range_length (info->full) },
    { "start", info->full.start_ns },
    { "end", info->full.end_ns },
    { "recorded_start", info->recorded.start_ns },
    { "recorded_end", info->recorded.end_ns },
    { "events", (gint64) info->n_events },
    { "lost_events", info->lost_events },
    { "lost_buffers", info->lost_buffers },
    { "processes", info->n_processes },
    { "threads", info->n_threads },
    { "images", info->n_images },
  };

  gb_json_add_text (json, "file", gb_trace_get_path (trace));
  gb_json_add_boolean (json, "simulated", info->simulated);
  gb_json_add_text (json, "system", info->recorder->is_linux ? info->session : "Windows");
  gb_json_add_text (json, "computer", info->computer);
  gb_json_add_text (json, "architecture", info->architecture);
  gb_json_add_text (json, "clock", info->clock);
  gb_json_add_text (json, "wall_time", start_text);
  for (gsize i = 0; i < G_N_ELEMENTS (numbers); i++)
    gb_json_add_number (json, numbers[i].name, numbers[i].value);
  add_defects (json, trace);
  add_tables (json, counts);
  return json_builder_end_object (json);
}

static void
add_csv_field (GbGrid *grid, const char *name, JsonNode *node)
{
  g_autofree char *literal = json_node_get_value_type (node) == G_TYPE_STRING || JSON_NODE_HOLDS_NULL (node)
                               ? NULL
                               : json_to_string (node, FALSE);

  gb_grid_add (grid, name);
  gb_grid_add (grid, literal != NULL ? literal : json_node_get_string (node));
}

/* The fields of the JSON form. A defect or a table is a field too, whose value is its count. */
static void
print_csv (JsonBuilder *json)
{
  g_autoptr (JsonNode) root = json_builder_get_root (json);
  g_autoptr (GList) names = json_object_get_members (json_node_get_object (root));
  g_autoptr (GbGrid) grid = gb_grid_new (2);

  gb_grid_add_all (grid, "field", "value", NULL);
  for (const GList *name = names; name != NULL; name = name->next)
    {
      JsonNode *node = json_object_get_member (json_node_get_object (root), name->data);

      if (!JSON_NODE_HOLDS_ARRAY (node))
        add_csv_field (grid, name->data, node);
      for (guint i = 0;
           JSON_NODE_HOLDS_ARRAY (node) && i < json_array_get_length (json_node_get_array (node)); i++)
        {
          JsonObject *item = json_array_get_object_element (json_node_get_array (node), i);
          g_autofree char *field =
            g_strconcat (name->data, ".", json_object_get_string_member (item, "name"), NULL);

          add_csv_field (
            grid, field,
            json_object_get_member (item, json_object_has_member (item, "rows") ? "rows" : "count"));
        }
    }
  gb_grid_print_csv (grid);
}

static void
print_text (const GbTrace *trace, const guint32 *counts)
{
  g_auto (GStrv) facts = gb_trace_list_facts (trace);
  g_autoptr (GbGrid) grid = gb_grid_new (2);
  guint n_defects;
  const GbDefect *defects = gb_trace_get_defects (trace, &n_defects);

  for (guint i = 0; facts[i] != NULL; i++)
    gb_grid_add (grid, facts[i]);
  gb_grid_print (grid, "");

  gb_row_counts_print (trace, counts);
  printf ("\n%s\n", n_defects > 0 ? _ ("Defects:") : _ ("No defects were found."));
  for (guint i = 0; i < n_defects; i++)
    {
      g_autofree char *count = gb_format_count (defects[i].count);
      g_autofree char *place = gb_defect_describe_place (&defects[i]);

      printf ("  %s × %s: %s%s%s\n", gb_defect_get_name (defects[i].kind), count,
              gb_defect_explain (defects[i].kind), *place != '\0' ? " " : "", place);
    }
}

static gboolean
print_info (GbTrace *trace, gpointer user_data, GError **error)
{
  GbOutput output = *(const GbOutput *) user_data;
  g_autofree guint32 *counts = gb_row_counts_new (trace, error);

  if (counts == NULL)
    return FALSE;

  g_autoptr (JsonBuilder) json = describe (trace, counts);

  if (output == GB_OUTPUT_JSON)
    gb_json_print (json);
  else if (output == GB_OUTPUT_CSV)
    print_csv (json);
  else
    print_text (trace, counts);
  return TRUE;
}

static gboolean
run (char **arguments, GError **error)
{
  GbOutput output;
  g_autofree char *path =
    gb_cli_parse (&gb_command_info, arguments, (const GOptionEntry *const[]){ NULL }, &output, error);

  return path != NULL && gb_cli_with_trace (path, print_info, &output, error);
}

const GbCommand gb_command_info = {
  "info",
  "TRACE",
  N_ ("Describe the machine, the recording, its tables and its defects."),
  N_ ("Example:\n  goldbar-cli info trace.etl --format json\n"),
  run,
};
