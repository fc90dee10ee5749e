#include "model/profile/gb-annotation.h"

#include "model/base/gb-id-map.h"
#include "model/profile/gb-aliases.h"
#include "model/query/gb-matcher.h"

#include <glib/gi18n.h>

typedef struct
{
  GbColumn column;
  GPtrArray *labels;
  GPtrArray *queries;
  char *fault;
} Annotation;

gboolean
gb_preset_column_is_annotation (const GbPresetColumn *column)
{
  return gb_element_find (column->source, GB_ANNOTATION_OPTIONS) != NULL ||
         (column->guid != NULL && g_ascii_strcasecmp (column->guid, GB_ANNOTATION_GUID) == 0);
}

static gint64
add_label (GbStrings *strings, gint64 cell, const char *label)
{
  g_autofree char *joined =
    cell != GB_NULL ? g_strconcat (gb_strings_get (strings, cell), ", ", label, NULL) : NULL;

  return gb_strings_intern (strings, joined != NULL ? joined : label);
}

static void
free_matcher (gpointer matcher)
{
  g_clear_pointer (&matcher, gb_matcher_free);
}

/* One for each label; it may be NULL. */
static const GPtrArray *
get_matchers (GbBatch *batch, const GbColumn *column)
{
  const GPtrArray *queries = ((const Annotation *) column)->queries;
  GPtrArray **matchers = gb_batch_get_state (batch, column);

  if (*matchers == NULL)
    *matchers = g_ptr_array_new_with_free_func (free_matcher);
  while ((*matchers)->len < queries->len)
    g_ptr_array_add (
      *matchers, gb_matcher_new (queries->pdata[(*matchers)->len], batch->trace, gb_batch_get_range (batch)));
  return *matchers;
}

static void
compute_labels (GbBatch *batch, const GbColumn *column, gint64 *cells)
{
  const Annotation *annotation = (const Annotation *) column;
  g_autofree guint8 *matches = g_malloc (batch->n_rows + 1);

  gb_batch_fill (batch, GB_NULL, cells);
  for (guint i = 0; i < annotation->labels->len; i++)
    {
      GbMatcher *matcher = get_matchers (batch, column)->pdata[i];
      g_auto (GbIdMap) extended = { 0 }; /* a cell -> the cell with this label too, + 1 */

      if (matcher != NULL)
        gb_matcher_test_batch (matcher, batch, matches);
      for (guint32 row = 0; matcher != NULL && row < batch->n_rows; row++)
        {
          guint32 *known = matches[row] ? gb_id_map_slot (&extended, cells[row]) : NULL;

          if (known != NULL && *known == 0)
            *known =
              add_label (gb_trace_get_strings (batch->trace), cells[row], annotation->labels->pdata[i]) + 1;
          if (known != NULL)
            cells[row] = *known - 1;
        }
    }
}

static Annotation *
make_annotation (const char *name, const GbElement *entries, const GbTable *table)
{
  Annotation *annotation = g_new (Annotation, 1);

  *annotation = (Annotation){ { g_strdup (name), GB_ANNOTATION_GUID, GB_TYPE_TEXT,
                                N_ ("The labels that the preset gives to the rows that match their queries."),
                                .compute_for = compute_labels, .usual_width = 160 },
                              g_ptr_array_new (),
                              g_ptr_array_new () };
  for (guint i = 0; entries != NULL && i < entries->children->len; i++)
    {
      const char *label = gb_element_get (entries->children->pdata[i], "Annotation");
      const char *text = gb_element_get (entries->children->pdata[i], "AnnotationQuery");
      GbQueryContext context = gb_preset_make_query_context (NULL, table, GB_QUERY_ABOUT_ROWS);
      g_autoptr (GError) error = NULL;
      GbQuery *query =
        label != NULL && text != NULL && *text != '\0' ? gb_query_parse (text, &context, &error) : NULL;

      if (error != NULL && annotation->fault == NULL)
        annotation->fault =
          g_strdup_printf (_ ("The annotation “%s” is not applied: %s."), label, error->message);
      if (query == NULL)
        continue;
      g_ptr_array_add (annotation->labels, g_strdup (label));
      g_ptr_array_add (annotation->queries, query);
    }
  return annotation;
}

const GbColumn *
gb_annotation_get_column (const GbPresetColumn *column, const GbTable *table)
{
  static GMutex lock;
  static GHashTable *known;
  const GbElement *entries =
    gb_element_find (gb_element_find (column->source, GB_ANNOTATION_OPTIONS), "AnnotationQueryEntries");
  const char *name = column->name != NULL ? column->name : "Annotation";
  g_autofree char *xml =
    entries != NULL && entries->children->len > 0 ? gb_element_to_xml (entries) : g_strdup ("");
  g_autofree char *key = g_strdup_printf ("%p %s\n%s", (const void *) table, name, xml);
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  known = known != NULL ? known : g_hash_table_new (g_str_hash, g_str_equal);
  if (!g_hash_table_contains (known, key))
    g_hash_table_insert (known, g_strdup (key), make_annotation (name, entries, table));
  return g_hash_table_lookup (known, key);
}

const char *
gb_annotation_get_fault (const GbColumn *column)
{
  return column->compute_for == compute_labels ? ((const Annotation *) column)->fault : NULL;
}
