#include "widgets/panes/gb-details-pane.h"

#include <glib/gi18n.h>

#include "model/base/gb-job.h"
#include "model/base/gb-signal.h"
#include "model/session/gb-row-details.h"
#include "widgets/controls/gb-details-view.h"

#define LABEL_WIDTH 125
#define LEAST_WIDTH 310
/* So that it does not come and go while the user steps over a group to the next row. */
#define EMPTY_DELAY_MS 900

struct _GbDetailsPane
{
  AdwBin parent_instance;
  GbGraph *graph;
  GbSlice *slice; /* of the row that is shown, or on its way; NULL for none */
  gint64 row;
  GbJob *job;
  gboolean is_wanted;
  guint empty_source;
  GArray *topic; /* may be NULL */
  gboolean shows_topic;
  gboolean has_left_topic; /* the user has selected something since it was set */
};

G_DEFINE_FINAL_TYPE (GbDetailsPane, gb_details_pane, ADW_TYPE_BIN)

static guint wanted_signal;
static guint emptied_signal;

typedef struct
{
  GbSlice *slice;
  guint32 row;
  GdkTexture *picture;
} Job;

static void
free_job (gpointer data)
{
  Job *job = data;

  gb_slice_unref (job->slice);
  g_clear_object (&job->picture);
  g_free (job);
}

static gpointer
describe (gpointer data, GCancellable *cancellable, GError **error)
{
  Job *job = data;
  GArray *details = gb_row_describe (job->slice, job->row, cancellable, error);

  for (guint i = 0; details != NULL && i < details->len && job->picture == NULL; i++)
    if (g_array_index (details, GbDetail, i).kind == GB_DETAIL_PICTURE)
      job->picture = gdk_texture_new_from_filename (g_array_index (details, GbDetail, i).text, NULL);
  return details;
}

static void
show_note (GbDetailsPane *self, const char *note)
{
  g_autoptr (GArray) details = gb_details_new ();

  gb_details_add (details, GB_DETAIL_NOTE, note);
  gb_details_view_show (adw_bin_get_child (ADW_BIN (self)), details, NULL);
}

static void
on_described (gpointer self, gpointer job, gpointer result, const GError *error)
{
  g_autoptr (GArray) details = result;

  if (details != NULL)
    gb_details_view_show (adw_bin_get_child (self), details, ((const Job *) job)->picture);
  else
    show_note (self, error->message);
}

static void
forget_row (GbDetailsPane *self)
{
  gb_job_drop (&self->job);
  g_clear_pointer (&self->slice, gb_slice_unref);
}

/* NULL unless just one row is selected. */
static GbSlice *
find_row (GbDetailsPane *self, gint64 *row)
{
  const GbView *view = self->graph != NULL ? gb_graph_get_view (self->graph) : NULL;

  *row = view != NULL ? view->focus.row : GB_NULL;
  return *row != GB_NULL ? view->outline->pivot->slice : NULL;
}

static void
on_still_empty (gpointer data)
{
  GbDetailsPane *self = data;

  self->empty_source = 0;
  self->is_wanted = FALSE;
  g_signal_emit (self, emptied_signal, 0);
}

static void
watch_emptiness (GbDetailsPane *self, gboolean has_row)
{
  if (has_row || self->topic != NULL)
    g_clear_handle_id (&self->empty_source, g_source_remove);
  else if (self->empty_source == 0 && (self->is_wanted || gtk_widget_get_mapped (GTK_WIDGET (self))))
    self->empty_source = g_timeout_add_once (EMPTY_DELAY_MS, on_still_empty, self);
}

static void
show_topic (GbDetailsPane *self)
{
  if (self->topic == NULL)
    show_note (self, _ ("Select one row, bar, mark or issue to read all of it here."));
  else if (!self->shows_topic)
    gb_details_view_show (adw_bin_get_child (ADW_BIN (self)), self->topic, NULL);
  self->shows_topic = self->topic != NULL;
}

/* The keys that lead to the group, and its numbers. */
static void
add_group (GArray *details, const GbView *view, const GbLine *line)
{
  const GbLayout *layout = gb_view_get_layout (view);

  for (guint field = 0; field < layout->n_fields; field++)
    {
      const GbEntry *entry = line->entry;
      g_autoptr (GString) text = g_string_new (NULL);
      g_autofree char *title = gb_field_get_title (&layout->fields[field]);

      while (field < layout->n_keys && entry->node->level > field && entry->parent != GB_NO_LINE)
        entry = &view->outline->entries[entry->parent];

      const GbLine owner = gb_outline_get_line (view->outline, entry->line);

      gb_line_append_cell (view->outline->pivot, layout, &owner, field, GB_NOTATION_LOCAL, text);
      if (text->len > 0)
        gb_details_take_value (details, 0, title, g_strdup (text->str));
    }
}

/* Shows the one selected group, or the picked box of a timeline. FALSE if there is neither. */
static gboolean
show_group_or_box (GbDetailsPane *self)
{
  const GbView *view = self->graph != NULL ? gb_graph_get_view (self->graph) : NULL;

  if (view == NULL || view->outline->pivot->custom != NULL)
    return FALSE;

  const GbSelection *selection = gb_graph_get_selection (self->graph);
  const guint64 cursor = gb_graph_get_cursor (self->graph);
  const guint32 number =
    !selection->inverted && selection->paths.size == 1 && gb_selection_has (selection, cursor)
      ? gb_outline_find (view->outline, cursor)
      : GB_NO_LINE;
  const GbLine line = number != GB_NO_LINE ? gb_outline_get_line (view->outline, number) : (GbLine){ 0 };
  g_autoptr (GArray) details = gb_details_new ();

  gb_details_add (details, GB_DETAIL_HEADING, view->plan->table->name);
  if (line.entry != NULL && !line.is_row)
    add_group (details, view, &line);
  else if (view->request->picked_focus.thread != GB_NULL)
    {
      g_autofree char *text = gb_focus_describe (&view->focus, view->request->trace);

      gb_details_add (details, GB_DETAIL_PARAGRAPH, text);
      gb_details_take_value (details, 0, _ ("Duration"),
                             gb_format_duration (gb_range_length (view->request->selected_time)));
    }
  else
    return FALSE;
  gb_details_view_show (adw_bin_get_child (ADW_BIN (self)), details, NULL);
  self->shows_topic = FALSE;
  return TRUE;
}

static void
on_selected (GbDetailsPane *self)
{
  if (self->shows_topic)
    forget_row (self);
  self->has_left_topic = TRUE;
}

static void
update (GbDetailsPane *self)
{
  static const GbJobKind kind = { describe, on_described, free_job, (GDestroyNotify) g_array_unref };
  gint64 row;
  GbSlice *slice = find_row (self, &row);

  watch_emptiness (self, slice != NULL);
  if (slice != NULL && (slice->table->fields != NULL || slice->table->has_long_texts) && !self->is_wanted)
    {
      self->is_wanted = TRUE;
      g_signal_emit (self, wanted_signal, 0);
    }
  if (!gtk_widget_get_mapped (GTK_WIDGET (self)) ||
      (slice != NULL && slice == self->slice && row == self->row))
    return;
  forget_row (self);
  if (slice == NULL)
    {
      if ((self->topic != NULL && !self->has_left_topic) || !show_group_or_box (self))
        show_topic (self);
      return;
    }
  self->slice = gb_slice_ref (slice);
  self->row = row;
  self->shows_topic = FALSE;
  gb_job_start (&self->job, &kind, self, g_memdup2 (&(Job){ gb_slice_ref (slice), row }, sizeof (Job)));
}

void
gb_details_pane_follow (GbDetailsPane *self, GbGraph *graph)
{
  if (graph == self->graph)
    return;
  if (self->graph != NULL)
    g_signal_handlers_disconnect_by_data (self->graph, self);
  g_set_object (&self->graph, graph);
  if (graph != NULL)
    {
      gb_signal_follow (graph, "selected", on_selected, self);
      gb_signal_follow (graph, "updated", update, self);
    }
  update (self);
}

void
gb_details_pane_set_topic (GbDetailsPane *self, GArray *details)
{
  forget_row (self);
  g_clear_pointer (&self->topic, g_array_unref);
  self->topic = details != NULL ? g_array_ref (details) : NULL;
  self->shows_topic = self->has_left_topic = FALSE;
  show_topic (self);

  /* Count the selected row as shown, so that it does not replace the topic. */
  GbSlice *slice = find_row (self, &self->row);

  self->slice = slice != NULL ? gb_slice_ref (slice) : NULL;
  watch_emptiness (self, FALSE);
}

static void
gb_details_pane_dispose (GObject *object)
{
  GbDetailsPane *self = GB_DETAILS_PANE (object);

  forget_row (self);
  g_clear_handle_id (&self->empty_source, g_source_remove);
  if (self->graph != NULL)
    g_signal_handlers_disconnect_by_data (self->graph, self);
  g_clear_object (&self->graph);
  g_clear_pointer (&self->topic, g_array_unref);
  G_OBJECT_CLASS (gb_details_pane_parent_class)->dispose (object);
}

static void
gb_details_pane_class_init (GbDetailsPaneClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = gb_details_pane_dispose;
  wanted_signal = gb_signal_new ("wanted", klass);
  emptied_signal = gb_signal_new ("emptied", klass);
}

static void
gb_details_pane_init (GbDetailsPane *self)
{
  adw_bin_set_child (ADW_BIN (self), gb_details_view_new (LABEL_WIDTH));
  gtk_widget_set_size_request (GTK_WIDGET (self), LEAST_WIDTH, -1);
  g_signal_connect_after (self, "map", G_CALLBACK (update), NULL);
}

GtkWidget *
gb_details_pane_new (void)
{
  return g_object_new (GB_TYPE_DETAILS_PANE, NULL);
}
