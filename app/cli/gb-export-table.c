#include "app/cli/gb-export-table.h"

#include "model/base/gb-files.h"
#include "model/base/gb-text.h"
#include "model/pivot/gb-outline.h"

#define FLUSH_BYTES ((gsize) 1 << 16)
#define MAX_NAME_BYTES 200
#define NO_FIELD G_MAXUINT

char *
gb_export_name_table (const GbPlan *plan)
{
  g_autofree char *whole = g_strconcat (plan->table->name, "_", plan->preset->name, NULL);
  g_autoptr (GString) name = g_string_new (NULL);

  gb_text_append_printable (name, whole);
  return g_strdelimit (g_utf8_make_valid (name->str, (gssize) MIN (name->len, MAX_NAME_BYTES)),
                       " /\\:*?\"<>|", '_');
}

/* A script knows a column by the name that WPA saved, unless that is of the old kind: unspaced, or with a
 * unit. */
static char *
make_title (const GbPresetColumn *saved, const GbField *field)
{
  if (field == NULL)
    return gb_preset_column_get_title (saved);

  GbColumn column = *field->column;
  GbField renamed = *field;
  g_autofree char *name = gb_preset_column_get_title (saved);

  if (g_ascii_strcasecmp (name, column.name) == 0 ||
      (strchr (name, ' ') != NULL && g_str_has_suffix (name, column.name)))
    column.name = name;
  renamed.column = &column;
  return field->group_format.wall_clock ? g_strconcat (column.name, " (Local)", NULL)
                                        : gb_field_get_title (&renamed);
}

/* The field of each visible column. One that Goldbar lacks stays as an empty column, as scripts count them.
 */
static GArray *
write_header (const GbPlan *plan, char delimiter, GString *out)
{
  GArray *fields = g_array_new (FALSE, FALSE, sizeof (guint));

  for (guint i = 0; i < plan->preset->columns->len; i++)
    {
      guint field = NO_FIELD;

      if (!gb_preset_get_column (plan->preset, i)->is_visible)
        continue;
      for (guint j = 0; j < plan->layout.n_fields; j++)
        field = plan->layout.fields[j].preset_index == i ? j : field;

      g_autofree char *title = make_title (gb_preset_get_column (plan->preset, i),
                                           field != NO_FIELD ? &plan->layout.fields[field] : NULL);

      if (fields->len > 0)
        g_string_append_c (out, delimiter);
      gb_text_append_csv (out, title, delimiter, TRUE);
      g_array_append_val (fields, field);
    }
  g_string_append_c (out, '\n');
  return fields;
}

/* Returns whether it is text from the trace. */
static gboolean
append_cell (const GbPivot *pivot, const GbLayout *layout, const GbLine *line, guint index, GString *cell)
{
  const GbField *field = &layout->fields[index];
  gboolean is_frame =
    !line->is_row && (line->node->kind == GB_NODE_FRAME || line->node->kind == GB_NODE_ITSELF);
  gboolean is_aggregated = !line->is_row && field->aggregate != GB_AGGREGATE_NONE;

  if (index < layout->n_keys && is_frame && line->node->level == index)
    gb_pivot_append_frames (pivot, line->node, cell);
  /* In a tree, one row is a thing of its own, such as a process. */
  else if (index < layout->n_keys || line->is_row || is_aggregated || (is_frame && line->node->n_rows == 1))
    gb_line_append_cell (pivot, layout, line, index, GB_NOTATION_LOCAL, cell);
  return !is_aggregated && !gb_type_is_numeric (field->column->type) &&
         (field->column->type != GB_TYPE_VARIANT || cell->str[strspn (cell->str, "-+.e0123456789")] != '\0');
}

static gboolean
write_lines (const GbOutline *outline, const GbPlan *plan, char delimiter, GbNewFile *file, GError **error)
{
  g_autoptr (GString) out = g_string_new (NULL);
  g_autoptr (GString) cell = g_string_new (NULL);
  g_autoptr (GArray) fields = write_header (plan, delimiter, out);
  g_auto (GbLayout) layout = { 0 };

  gb_layout_copy (&layout, &plan->layout);
  for (guint i = 0; i < layout.n_fields; i++)
    layout.fields[i].group_format.grouped &=
      layout.fields[i].aggregate != GB_AGGREGATE_COUNT && layout.fields[i].aggregate != GB_AGGREGATE_UNIQUE;
  for (guint32 number = 0; number < outline->n_lines; number++)
    {
      GbLine line = gb_outline_get_line (outline, number);

      for (guint i = 0; i < fields->len; i++)
        {
          guint field = g_array_index (fields, guint, i);
          gboolean is_text = field != NO_FIELD && append_cell (outline->pivot, &layout, &line, field, cell);

          gb_text_append_csv (out, cell->str, delimiter, is_text);
          g_string_append_c (out, i + 1 < fields->len ? delimiter : '\n');
          g_string_truncate (cell, 0);
        }
      if (out->len < FLUSH_BYTES)
        continue;
      if (!gb_new_file_write (file, out->str, out->len, error))
        return FALSE;
      g_string_truncate (out, 0);
    }
  return gb_new_file_write (file, out->str, out->len, error) && gb_new_file_commit (file, error);
}

gboolean
gb_export_table (GbTrace *trace, const GbPlan *plan, GbRange range, char delimiter, const char *path,
                 GError **error)
{
  g_autoptr (GbPivot) pivot = gb_plan_make_pivot (plan, trace, range, error);
  g_autoptr (GbOutline) outline =
    pivot != NULL ? gb_outline_new (pivot, &(GbIdMap){ 0 }, plan->initially_open, NULL, error) : NULL;

  g_autoptr (GbNewFile) file = outline != NULL ? gb_new_file_open (path, error) : NULL;

  return file != NULL && write_lines (outline, plan, delimiter, file, error);
}
