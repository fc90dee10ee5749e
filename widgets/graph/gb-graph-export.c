/* What a GbGraphPanel exports to: the clipboard, CSV, stacks and pictures. */
#include "model/base/gb-job.h"
#include "model/pivot/gb-stack-export.h"
#include "model/session/gb-graph-stacks.h"
#include "model/session/gb-view-csv.h"
#include "widgets/controls/gb-dialogs.h"
#include "widgets/graph/gb-graph-panel-private.h"
#include "widgets/paint/gb-picture.h"

#define MOST_COPIED_LINES 50000
#define LEAST_PICTURE_HEIGHT 320

void
gb_graph_panel_copy (GbGraphPanel *self)
{
  guint32 n_selected;
  g_autofree char *text = gb_view_copy_selection (
    gb_graph_get_view (self->graph), gb_graph_get_selection (self->graph), MOST_COPIED_LINES, &n_selected);
  g_autofree char *count = gb_format_count (MIN (n_selected, MOST_COPIED_LINES));
  g_autofree char *message =
    n_selected > MOST_COPIED_LINES
      ? g_strdup_printf (_ ("Copied the first %s rows; export the table to get them all"), count)
      : g_strdup_printf (ngettext ("Copied %s row", "Copied %s rows", n_selected), count);

  if (text == NULL)
    return;
  gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (self)), text);
  gb_tell (self, message, NULL);
}

static void
report (gpointer panel, const char *path, const GError *error)
{
  g_autofree char *name = g_filename_display_basename (path);
  g_autofree char *message = g_strdup_printf (_ ("Exported %s"), name);

  if (error != NULL)
    gb_tell_error (panel, _ ("Could Not Export"), error->message);
  else
    gb_tell (panel, message, NULL);
}

typedef enum
{
  EXPORT_CSV,
  EXPORT_FOLDED,
  EXPORT_SPEEDSCOPE
} ExportKind;

typedef struct
{
  GbView *view;
  char *path;
  ExportKind kind;
} Export;

static void
free_export (gpointer data)
{
  Export *export = data;
  gb_view_unref (export->view);
  g_free (export->path);
  g_free (export);
}

/* Makes a pivot of its own, as the graph's worker may be using the view's. */
static gboolean
write_stacks (const GbViewRequest *request, GbStackFormat format, GbDataWriter *writer, GError **error)
{
  g_autoptr (GbPivot) pivot = gb_plan_make_pivot (request->plan, request->trace, request->range, error);
  g_autofree char *title = gb_plan_describe (request->plan, request->trace);

  return pivot != NULL && gb_stack_export_write (pivot, &request->plan->layout, format, title, writer, error);
}

static gpointer
write_file (gpointer data, GCancellable *cancellable, GError **error)
{
  const Export *export = data;
  const GbStackFormat stack_format = export->kind == EXPORT_FOLDED ? GB_STACKS_FOLDED : GB_STACKS_SPEEDSCOPE;
  g_autoptr (GbDataWriter) writer =
    gb_data_writer_open (export->kind == EXPORT_CSV ? GB_DATA_CSV : GB_DATA_JSON, export->path, error);

  if (writer == NULL)
    return NULL;
  if (export->kind == EXPORT_CSV)
    gb_view_csv_write (export->view, writer);
  else if (!write_stacks (export->view->request, stack_format, writer, error))
    return NULL;
  if (gb_row_pages_check (export->view->outline->pages, error))
    gb_data_writer_commit (writer, error);
  return NULL;
}

static void
on_file_written (gpointer panel, gpointer export, gpointer result, const GError *error)
{
  if (gtk_widget_get_root (panel) != NULL)
    report (panel, ((const Export *) export)->path, error);
}

static void
start_export (gpointer panel, const char *path, ExportKind export_kind)
{
  static const GbJobKind kind = { write_file, on_file_written, free_export, .delays_exit = TRUE };
  Export export = { gb_view_ref (gb_graph_get_view (GB_GRAPH_PANEL (panel)->graph)), g_strdup (path),
                    export_kind };

  gb_job_start (NULL, &kind, panel, g_memdup2 (&export, sizeof export));
}

static void
export_csv (gpointer panel, const char *path)
{
  start_export (panel, path, EXPORT_CSV);
}

static void
export_folded (gpointer panel, const char *path)
{
  start_export (panel, path, EXPORT_FOLDED);
}

static void
export_speedscope (gpointer panel, const char *path)
{
  start_export (panel, path, EXPORT_SPEEDSCOPE);
}

static void
export_picture (GbGraphPanel *self, const char *path, GbPictureFormat format)
{
  GbPictureOptions options = { format, MAX (gtk_widget_get_width (GTK_WIDGET (self)), 800),
                               MAX (gtk_widget_get_height (self->chart_row) + 100, LEAST_PICTURE_HEIGHT), 2,
                               gb_ui_get_theme ().is_dark };
  g_autoptr (GError) error = NULL;

  if (gb_graph_get_flame (self->graph) != NULL)
    options.height = gb_picture_get_flame_height (gb_graph_get_flame (self->graph));
  /* A typed extension says more than the menu item did. */
  if (!gb_picture_guess_format (path, &options.format))
    options.format = format;
  gb_picture_save (gb_graph_get_view (self->graph), gb_timeline_get (gb_graph_get_timeline (self->graph)),
                   &options, path, &error);
  report (self, path, error);
}

static void
export_png (gpointer panel, const char *path)
{
  export_picture (panel, path, GB_PICTURE_PNG);
}

static void
export_svg (gpointer panel, const char *path)
{
  export_picture (panel, path, GB_PICTURE_SVG);
}

void
gb_graph_panel_export (GbGraphPanel *self, const char *suffix)
{
  const struct
  {
    GbFileQuestion question;
    GbTextFunc export;
  } kinds[] = {
    { { _ ("Export Table"), _ ("Tables"), "csv" }, export_csv },
    { { _ ("Export Graph"), _ ("Pictures"), "png" }, export_png },
    { { _ ("Export Graph"), _ ("Pictures"), "svg" }, export_svg },
    { { _ ("Export Stacks"), _ ("Folded Stacks"), "folded" }, export_folded },
    { { _ ("Export Stacks"), _ ("Speedscope Profiles"), "json" }, export_speedscope },
  };
  g_autofree char *name = g_strjoin (" ", gb_graph_get_table (self->graph)->name,
                                     gb_graph_get_state (self->graph)->preset->name, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    if (g_str_equal (suffix, kinds[i].question.suffix))
      {
        GbFileQuestion question = kinds[i].question;

        question.save_name = name;
        gb_ask_for_file (self, &question, kinds[i].export);
      }
}
