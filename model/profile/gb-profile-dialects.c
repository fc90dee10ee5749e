/* Both versions give most attributes the same names, so this mostly moves elements. XAML writes a property of
 * X as a child element "X.Property", and changes namespaces freely. */
#include "model/profile/gb-profile-dialects.h"

#include "model/base/gb-text.h"
#include "model/table/gb-table-registry.h"
#include "model/table/gb-table.h"

#define GRAPH_SUFFIX "GraphTreeItem"
#define MIN_GRAPH_HEIGHT 100

typedef void (*VisitFunc) (const GbElement *element, GbElement *into);

/* Calls @func for the outermost elements below @root whose names end in @suffix. */
static void
visit (const GbElement *root, const char *suffix, VisitFunc func, GbElement *into)
{
  for (guint i = 0; i < root->children->len; i++)
    {
      const GbElement *child = root->children->pdata[i];

      if (g_str_has_suffix (child->name, suffix) && strchr (child->name, '.') == NULL)
        func (child, into);
      else
        visit (child, suffix, func, into);
    }
}

/* Adds to @parent an element with the attributes of @old that say something. */
static GbElement *
add_like (GbElement *parent, const char *name, const GbElement *old)
{
  GbElement *element = gb_element_new (name);

  element->line = old->line;
  for (guint i = 0; i < old->attributes->len; i += 2)
    {
      const char *attribute = old->attributes->pdata[i];
      const char *value = old->attributes->pdata[i + 1];

      if (strchr (attribute, ':') == NULL && *value != '\0' && !g_str_equal (value, "{x:Null}"))
        gb_element_set (element, attribute,
                        g_str_equal (value, "True")    ? "true"
                        : g_str_equal (value, "False") ? "false"
                                                       : value);
    }
  g_ptr_array_add (parent->children, element);
  return element;
}

static void
rename_attribute (GbElement *element, const char *old_name, const char *name)
{
  g_autofree char *value = g_strdup (gb_element_get (element, old_name));

  gb_element_set (element, old_name, NULL);
  if (value != NULL)
    gb_element_set (element, name, value);
}

static void
add_annotation (const GbElement *old, GbElement *column)
{
  add_like (gb_element_edit_child (gb_element_edit_child (column, "AnnotationsOptionsParameter"),
                                   "AnnotationQueryEntries"),
            "AnnotationQueryEntry", old);
}

static void
add_stack_options (const GbElement *old, GbElement *column)
{
  add_like (column, "StackOptionsParameter", old);
}

static void
add_process_options (const GbElement *old, GbElement *column)
{
  add_like (column, "ProcessOptionsParameter", old);
}

static void
add_column (const GbElement *old, GbElement *columns)
{
  GbElement *column = add_like (columns, "Column", old);

  visit (old, "StackOptions", add_stack_options, column);
  visit (old, "ProcessOptions", add_process_options, column);
  visit (old, "AnnotationQueryEntry", add_annotation, column);
}

static void
add_role (const GbElement *old, GbElement *entries)
{
  add_like (entries, "MetadataEntry", old);
}

static void
add_preset (const GbElement *old, GbElement *parent)
{
  GbElement *preset = add_like (parent, "Preset", old);

  /* The default changed with the version. */
  if (gb_element_get (preset, "InitialFilterShouldKeep") == NULL)
    gb_element_set (preset, "InitialFilterShouldKeep", "true");
  visit (old, "ColumnMetadataEntry", add_role, gb_element_edit_child (preset, "MetadataEntries"));
  visit (old, "HdvColumnViewModelPreset", add_column, gb_element_edit_child (preset, "Columns"));
}

/* The table that has most of the preset's columns, if it has over half of them. */
static const GbTable *
guess_table (const GbElement *preset)
{
  const GbElement *columns = gb_element_find (preset, "Columns");
  const GbTable *best = NULL;
  guint most = columns != NULL ? columns->children->len / 2 : 0;

  for (const GbTable *const *table = gb_tables_list (); columns != NULL && *table != NULL; table++)
    {
      guint count = 0;

      for (guint i = 0; i < columns->children->len; i++)
        count +=
          gb_table_find_column_by_guid (*table, gb_element_get (columns->children->pdata[i], "Guid")) != NULL;
      best = count > most ? *table : best;
      most = MAX (most, count);
    }
  return best;
}

/* Version 1 names most tables by their element. One that is not known keeps that name in place of a GUID. */
static void
identify_graph (GbElement *graph, const char *element_name)
{
  static const char *const kinds[][2] = {
    { "CpuSampling", "b855361e-7be0-4bc8-a754-3e8507715ca5" },
    { "CpuSchedulingWithReadyThread", "c58f5fea-0319-4046-932d-e695ebe20b47" },
    { "GenericEvents", "04f69f98-176e-4d1c-b44e-97f734996ab8" },
    { "DiskIO", "12c5387c-58ca-45d4-a5c6-450475c30e06" },
    { "CommitLifetime", "e6a4a964-3a87-46ef-9762-f9d9b9208051" },
    { "FullHeap", "1a64d983-f796-45f8-aa64-ac50b95d0e45" },
    { "Handle", "7b47975b-040d-4901-9a3f-e410228e30df" },
    { "MemInfoWs", "3dd69094-4675-4607-9fb4-0042b9e1a610" },
  };
  g_autofree char *kind = g_strndup (element_name, strlen (element_name) - strlen (GRAPH_SUFFIX));

  rename_attribute (graph, "ClsID", "Guid");
  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    if (g_str_equal (kind, kinds[i][0]))
      gb_element_set (graph, "Guid", kinds[i][1]);
  if (gb_element_get (graph, "Guid") != NULL)
    return;

  const GbTable *table = guess_table (gb_element_find (graph, "Preset"));

  gb_element_set (graph, "Guid", table != NULL ? table->guid : element_name);
}

static void
add_graph (const GbElement *old, GbElement *graphs)
{
  GbElement *graph = add_like (graphs, "Graph", old);
  const char *height = gb_element_get (graph, "GraphHeight");

  rename_attribute (graph, "LayoutStyleFree", "LayoutStyle");
  rename_attribute (graph, "DataTableHeight", GB_XML_PREFIX ":TableHeight");
  if (height != NULL && g_ascii_strtod (height, NULL) < MIN_GRAPH_HEIGHT)
    gb_element_set (graph, "GraphHeight", G_STRINGIFY (MIN_GRAPH_HEIGHT));
  visit (old, "HdvViewModelPreset", add_preset, graph);
  identify_graph (graph, gb_element_get_local_name (old));
}

static void
add_title (const GbElement *old, GbElement *view)
{
  gb_element_set (view, "Title", gb_element_get (old, "Title"));
}

static void
add_view (const GbElement *old, GbElement *views)
{
  GbElement *view = add_like (views, "View", old);

  rename_attribute (view, "Name", "Guid");
  rename_attribute (view, "IsSelected", "IsVisible");
  visit (old, "ViewTitle", add_title, view);
  visit (old, GRAPH_SUFFIX, add_graph, gb_element_edit_child (view, "Graphs"));
}

static void
add_reference (const GbElement *old, GbElement *references)
{
  add_like (references, "FileReference", old);
}

static void
add_collection (const GbElement *old, GbElement *schemas)
{
  g_autoptr (GbElement) presets = gb_element_new ("PersistedPresets");
  const char *name = gb_element_get (old, "Name");

  visit (old, "HdvViewModelPreset", add_preset, presets);
  if (presets->children->len == 0 || gb_text_is_empty (name))
    return;

  GbElement *schema = add_like (schemas, "GraphSchema", old);
  g_autofree char *guid = g_ascii_strdown (name, -1);

  gb_element_set (schema, "Name", NULL);
  gb_element_set (schema, "Guid", guid);
  gb_element_put_child (schema, g_steal_pointer (&presets));
}

static void
keep_schema (const GbElement *schema, GbElement *schemas)
{
  g_ptr_array_add (schemas->children, gb_element_ref ((GbElement *) schema));
}

GbElement *
gb_profile_modernize (GbElement *root)
{
  const GbElement *old_content = gb_element_find (root, "Content");

  if (g_str_equal (root->name, "WpaProfileContainer") &&
      (old_content == NULL || gb_element_find (old_content, "Views") != NULL ||
       gb_element_find (old_content, "ModifiedGraphs") != NULL))
    return gb_element_ref (root);

  g_autoptr (GbElement) container = gb_element_new ("WpaProfileContainer");
  GbElement *content = gb_element_edit_child (container, "Content");
  GbElement *session = gb_element_edit_child (gb_element_edit_child (content, "Sessions"), "Session");
  GbElement *views = gb_element_edit_child (content, "Views");
  GbElement *schemas = gb_element_edit_child (content, "ModifiedGraphs");

  gb_element_set (session, "Index", "0");
  visit (root, "FileReference", add_reference, gb_element_edit_child (session, "FileReferences"));
  visit (root, "AnalysisView", add_view, views);
  visit (root, "HdvViewModelPresetCollection", add_collection, schemas);
  /* A file of presets has the graphs' lists under a root of its own. */
  visit (root, "GraphSchema", keep_schema, schemas);
  if (schemas->children->len > 0 || g_str_equal (root->name, "WpaProfile") ||
      (strstr (root->name, "Preset") != NULL && !g_str_equal (root->name, "Preset")))
    return g_steal_pointer (&container);
  return gb_element_ref (root);
}
