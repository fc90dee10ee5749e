/* Reads a definition's presets. One lists its columns either as a profile does, or in Keys, Data and Graph.
 */
#include "model/base/gb-error.h"
#include "model/base/gb-text.h"
#include "model/definitions/gb-definition-reader.h"
#include "model/profile/gb-plan.h"
#include "model/profile/gb-preset-edit.h"

#define MAX_PRESETS 20

/* By GbZone. */
static const char *const zone_names[] = { "Keys", "Data", "Graph", NULL };

static void
add_column (GbReader *reader, const GbElement *element, GbPreset *preset, const char *typed, GbZone zone)
{
  g_autoptr (GError) error = NULL;
  GbAggregate aggregate;
  const GbColumn *column = gb_table_parse_measure (&reader->definition->table, typed, &aggregate, &error);

  if (column == NULL)
    {
      gb_reader_fail (reader, element, "%s", error->message);
      return;
    }

  const guint index = gb_preset_add_column (preset, column, G_MAXUINT, zone);

  if (aggregate != GB_AGGREGATE_NONE)
    gb_preset_get_column (preset, index)->aggregate = aggregate;
}

/* By the first amount that is drawn, or else the first of all. */
static void
sort_by_amount (GbPreset *preset)
{
  for (GbZone zone = GB_ZONE_GRAPHED; zone > GB_ZONE_KEYS; zone--)
    for (guint i = 0; i < preset->columns->len; i++)
      if (gb_preset_get_zone (preset, i) == zone &&
          gb_preset_get_column (preset, i)->aggregate != GB_AGGREGATE_NONE)
        {
          gb_preset_sort_by (preset, i, GB_SORT_DESCENDING, FALSE);
          return;
        }
}

static void
read_zones (GbReader *reader, const GbElement *element, GbPreset *preset)
{
  for (GbZone zone = 0; zone_names[zone] != NULL; zone++)
    for (const char *const *name = gb_reader_get_list (reader, element, zone_names[zone]);
         *name != NULL && reader->error == NULL; name++)
      add_column (reader, element, preset, *name, zone);
  if (preset->columns->len == 0)
    gb_reader_fail (reader, element, _ ("%s needs “%s”"), element->name, "Data");
  sort_by_amount (preset);
}

/* The element as a profile would have it. */
static GbElement *
make_profile_element (GbReader *reader, const GbElement *element)
{
  GbElement *copy = gb_element_derive (element, NULL);
  const char *help = gb_reader_get_text (reader, element, "Help", NULL);

  copy->line = element->line;
  for (const char *const *name = zone_names; *name != NULL; name++)
    gb_element_set (copy, *name, NULL);
  gb_element_set (copy, "Name", gb_reader_require (reader, element, "Name"));
  gb_element_set (copy, "Help", NULL);
  if (help != NULL)
    gb_element_set (copy, GB_XML_PREFIX ":Help", help);
  return copy;
}

static void
read_preset (GbReader *reader, const GbElement *element)
{
  const GbTable *table = &reader->definition->table;
  g_autoptr (GbElement) source = make_profile_element (reader, element);
  g_autoptr (GError) error = NULL;
  GbPreset *preset = gb_preset_from_element (source, &error);

  if (preset == NULL)
    {
      if (reader->error == NULL)
        reader->error =
          g_error_new (GB_ERROR, GB_ERROR_DEFINITION, "%s: %s", reader->definition->path, error->message);
      return;
    }
  for (guint i = 0; i < table->presets->len; i++)
    if (gb_text_names_match (((const GbPreset *) table->presets->pdata[i])->name, preset->name))
      gb_reader_fail (reader, element, _ ("the name “%s” is taken"), preset->name);
  g_ptr_array_add (table->presets, preset);
  if (preset->columns->len == 0)
    {
      gb_reader_allow (reader, element,
                       GB_NAMES ("Name", "Help", "Keys", "Data", "Graph", "GraphChartType",
                                 "BarGraphIntervalCount", "InitialFilterQuery", "InitialFilterShouldKeep",
                                 "InitialExpansionQuery", "InitialSelectionQuery"),
                       GB_NO_NAMES);
      preset->filter_keeps |=
        preset->filter != NULL && gb_element_get (element, "InitialFilterShouldKeep") == NULL;
      read_zones (reader, element, preset);
    }

  g_autoptr (GbPlan) plan = gb_plan_new (preset, table);

  if (plan->notes->len > 0)
    gb_reader_fail (reader, element, "%s", (const char *) plan->notes->pdata[0]);
}

/* For a definition that has none: every row, and a chart of their number. */
static GbPreset *
make_list_preset (const GbTable *table)
{
  GbPreset *preset = gb_preset_new ("All Rows");
  const GbColumn *count = gb_table_find_column (table, "Count", NULL);

  preset->chart_type = GB_CHART_STACKED_BARS;
  for (const GbColumn *column = table->columns; column < table->columns + table->n_columns; column++)
    gb_preset_add_column (preset, column, G_MAXUINT, column == count ? GB_ZONE_GRAPHED : GB_ZONE_DATA);
  return preset;
}

void
gb_reader_read_presets (GbReader *reader)
{
  const GbElement *root = reader->definition->root;
  GbTable *table = &reader->definition->table;

  table->presets = g_ptr_array_new_with_free_func ((GDestroyNotify) gb_preset_free);
  if (gb_reader_count (reader, root, "Preset", MAX_PRESETS) == 0)
    g_ptr_array_add (table->presets, make_list_preset (table));
  for (guint i = 0; i < root->children->len && reader->error == NULL; i++)
    if (gb_element_is (root->children->pdata[i], "Preset"))
      read_preset (reader, root->children->pdata[i]);
}
