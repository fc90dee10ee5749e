#include "model/analysis/compare/gb-comparer.h"

#include "model/base/gb-signal.h"

struct _GbComparer
{
  GObject parent_instance;
  GbCompareRequest wanted;
  guint64 cursor;
  GbCompareView *view;
  GError *error;
  GCancellable *job; /* NULL unless a worker runs */
  gboolean is_stale; /* more has changed since it started */
};

G_DEFINE_FINAL_TYPE (GbComparer, gb_comparer, G_TYPE_OBJECT)

static guint updated_signal;

typedef struct
{
  GbCompareRequest request;
  GbCompareView *previous;
} Job;

static void
free_job (gpointer data)
{
  Job *job = data;

  gb_compare_request_clear (&job->request);
  g_clear_pointer (&job->previous, gb_compare_view_unref);
  g_free (job);
}

static void
compute (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Job *job = data;
  GError *error = NULL;
  GbCompareView *view = gb_compare_view_compute (&job->request, job->previous, cancellable, &error);

  if (view != NULL)
    g_task_return_pointer (task, view, (GDestroyNotify) gb_compare_view_unref);
  else
    g_task_return_error (task, error);
}

static void refresh (GbComparer *self);

static void
on_computed (GObject *source, GAsyncResult *result, gpointer user_data)
{
  GbComparer *self = GB_COMPARER (source);
  g_autoptr (GError) error = NULL;
  GbCompareView *view = g_task_propagate_pointer (G_TASK (result), &error);

  g_clear_object (&self->job);
  if (!g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    {
      g_clear_pointer (&self->view, gb_compare_view_unref);
      g_clear_error (&self->error);
      self->view = view;
      self->error = g_steal_pointer (&error);
    }
  if (self->is_stale)
    refresh (self);
  else
    g_signal_emit (self, updated_signal, 0);
}

static void
refresh (GbComparer *self)
{
  self->is_stale = self->job != NULL;
  if (self->job == NULL && self->wanted.input.plan != NULL)
    {
      Job *job = g_new0 (Job, 1);

      self->job = g_cancellable_new ();

      g_autoptr (GTask) task = g_task_new (self, self->job, on_computed, NULL);

      gb_compare_request_copy (&job->request, &self->wanted);
      job->previous = self->view != NULL ? gb_compare_view_ref (self->view) : NULL;
      g_task_set_task_data (task, job, free_job);
      g_task_run_in_thread (task, compute);
    }
  g_signal_emit (self, updated_signal, 0);
}

void
gb_comparer_set_input (GbComparer *self, const GbCompareInput *input)
{
  static const GbCompareInput none;

  if (gb_compare_input_equal (&self->wanted.input, input != NULL ? input : &none))
    return;
  gb_compare_input_copy (&self->wanted.input, input != NULL ? input : &none);
  g_cancellable_cancel (self->job);
  g_clear_error (&self->error);
  if (input == NULL)
    g_clear_pointer (&self->view, gb_compare_view_unref);
  refresh (self);
}

void
gb_comparer_set_options (GbComparer *self, const GbCompareOptions *options)
{
  self->wanted.options = *options;
  refresh (self);
}

void
gb_comparer_set_expansion (GbComparer *self, const GbCompareRow *row, GbExpansion expansion)
{
  *gb_id_map_slot (&self->wanted.expansion, row->path) = expansion;
  refresh (self);
}

void
gb_comparer_collapse_all (GbComparer *self)
{
  gb_id_map_clear (&self->wanted.expansion);
  refresh (self);
}

void
gb_comparer_set_flame_width (GbComparer *self, guint width)
{
  if (width == self->wanted.flame_width)
    return;
  self->wanted.flame_width = width;
  refresh (self);
}

void
gb_comparer_zoom_to (GbComparer *self, const GbCompareRow *row)
{
  gb_id_map_clear (&self->wanted.zoom);
  for (; row->parent != NULL; row = row->parent)
    *gb_id_map_slot (&self->wanted.zoom, row->path) = TRUE;
  refresh (self);
}

guint64
gb_comparer_get_cursor (GbComparer *self)
{
  return self->cursor;
}

void
gb_comparer_reveal (GbComparer *self, const GbCompareRow *row)
{
  self->cursor = row->path;
  if (row->parent == NULL ||
      (self->view != NULL && gb_compare_view_find (self->view, row->path) != GB_NO_LINE))
    {
      g_signal_emit (self, updated_signal, 0);
      return;
    }
  for (row = row->parent; row->parent != NULL; row = row->parent)
    if (gb_id_map_get (&self->wanted.expansion, row->path) != GB_EXPANSION_ALL_OPEN)
      *gb_id_map_slot (&self->wanted.expansion, row->path) = GB_EXPANSION_OPEN;
  refresh (self);
}

GbCompareView *
gb_comparer_get_view (GbComparer *self)
{
  return self->view;
}

const GError *
gb_comparer_get_error (GbComparer *self)
{
  return self->error;
}

gboolean
gb_comparer_is_busy (GbComparer *self)
{
  return self->job != NULL;
}

static void
gb_comparer_finalize (GObject *object)
{
  GbComparer *self = GB_COMPARER (object);

  gb_compare_request_clear (&self->wanted);
  g_clear_pointer (&self->view, gb_compare_view_unref);
  g_clear_error (&self->error);
  G_OBJECT_CLASS (gb_comparer_parent_class)->finalize (object);
}

static void
gb_comparer_class_init (GbComparerClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = gb_comparer_finalize;
  updated_signal = gb_signal_new ("updated", klass);
}

static void
gb_comparer_init (GbComparer *self)
{
}

GbComparer *
gb_comparer_new (void)
{
  return g_object_new (GB_TYPE_COMPARER, NULL);
}
