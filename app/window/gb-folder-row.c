#include "app/window/gb-folder-row.h"

#include <glib/gi18n.h>

#include "model/analysis/many/gb-trace-summary.h"
#include "model/base/gb-sort.h"
#include "model/base/gb-text.h"
#include "model/table/gb-trace-columns.h"

G_DEFINE_FINAL_TYPE (GbFolderRow, gb_folder_row, G_TYPE_OBJECT)

static void
gb_folder_row_finalize (GObject *object)
{
  GbFolderRow *self = GB_FOLDER_ROW (object);

  for (guint i = 0; i < GB_N_FOLDER_COLUMNS; i++)
    g_free (self->texts[i]);
  g_free (self->issues);
  g_free (self->path);
  G_OBJECT_CLASS (gb_folder_row_parent_class)->finalize (object);
}

static void
gb_folder_row_class_init (GbFolderRowClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = gb_folder_row_finalize;
}

static void
gb_folder_row_init (GbFolderRow *self)
{
}

static void
set_cell (GbFolderRow *self, GbFolderColumn column, const char *text, double rank)
{
  GString *line = g_string_new (NULL);

  gb_text_append_as_line (line, text);
  self->texts[column] = g_string_free (line, FALSE);
  self->ranks[column] = rank;
}

static void
describe (GbFolderRow *self, const GbEachTrace *trace, const GbTraceSummary *summary)
{
  const GbSummaryFinding *top = gb_trace_summary_get_top (summary);
  g_autofree char *count = gb_format_count (summary->findings->len);
  g_autofree char *busy = gb_trace_summary_format_busy (summary);
  g_autofree char *length = gb_format_duration (summary->recorded_ns);
  GString *issues = g_string_new (NULL);

  for (guint i = 0; i < summary->findings->len; i++)
    {
      const GbSummaryFinding *finding = &g_array_index (summary->findings, GbSummaryFinding, i);

      g_string_append_printf (issues, "%s%s: ", i > 0 ? "\n" : "", gb_urgency_get_label (finding->urgency));
      gb_text_append_as_line (issues, finding->title);
    }
  self->issues = g_string_free (issues, top == NULL);
  self->is_damaged = summary->verdict >= GB_VERDICT_DAMAGED;
  self->is_urgent = top != NULL && top->urgency == GB_URGENCY_HIGH;

  g_autofree char *first = top != NULL ? g_strndup (self->issues, strcspn (self->issues, "\n")) : NULL;

  set_cell (self, GB_FOLDER_VERDICT, summary->verdict_title, summary->verdict);
  set_cell (self, GB_FOLDER_ISSUES, count, summary->findings->len);
  set_cell (self, GB_FOLDER_TOP_ISSUE, top != NULL ? first : "", top != NULL ? 1 + top->urgency : 0);
  set_cell (self, GB_FOLDER_BUSY, busy, MAX (summary->busy_percent, summary->least_busy_percent));
  set_cell (self, GB_FOLDER_LENGTH, length, (double) summary->recorded_ns);
  set_cell (self, GB_FOLDER_COMPUTER, trace->facts[GB_FACT_COMPUTER], 0);
  set_cell (self, GB_FOLDER_BUILD, trace->facts[GB_FACT_OS_BUILD], 0);
  set_cell (self, GB_FOLDER_DATE, trace->facts[GB_FACT_DATE], 0);
}

char *
gb_folder_name_trace (const char *path, const char *folder)
{
  const char *inside =
    path + (g_str_has_prefix (path, folder) && !g_str_equal (path, folder) ? strlen (folder) : 0);

  return g_filename_display_name (inside + G_IS_DIR_SEPARATOR (*inside));
}

GbFolderRow *
gb_folder_row_new (const GbEachTrace *trace, const char *folder)
{
  GbFolderRow *self = g_object_new (GB_TYPE_FOLDER_ROW, NULL);
  g_autofree char *name = gb_folder_name_trace (trace->path, folder);
  GbTraceSummary *summary = trace->answer != NULL ? gb_trace_summary_read (trace->answer) : NULL;

  self->path = g_strdup (trace->path);
  set_cell (self, GB_FOLDER_TRACE, name, 0);
  if (summary != NULL)
    describe (self, trace, summary);
  else
    {
      g_autoptr (GString) reason = g_string_new (trace->error->message);
      g_autofree char *file = g_filename_display_basename (trace->path);

      g_string_replace (reason, trace->name, file, 1);
      self->is_damaged = TRUE;
      set_cell (self, GB_FOLDER_VERDICT, _ ("Not read"), GB_VERDICT_UNFIT + 1);
      set_cell (self, GB_FOLDER_TOP_ISSUE, reason->str, -1);
    }
  for (GbFolderColumn column = 0; column < GB_N_FOLDER_COLUMNS; column++)
    if (self->texts[column] == NULL)
      set_cell (self, column, "", -1);
  gb_trace_summary_free (summary);
  return self;
}

int
gb_folder_row_compare (const GbFolderRow *a, const GbFolderRow *b, GbFolderColumn column,
                       gboolean is_largest_first)
{
  const int order = a->ranks[column] != b->ranks[column]
                      ? GB_COMPARE (a->ranks[column], b->ranks[column])
                      : gb_text_compare (a->texts[column], b->texts[column]);

  return order != 0 ? (is_largest_first ? -order : order)
                    : gb_text_compare (a->texts[GB_FOLDER_TRACE], b->texts[GB_FOLDER_TRACE]);
}
