#include "widgets/panes/gb-range-label.h"

#include "model/base/gb-job.h"
#include "model/session/gb-range-summary.h"

typedef struct
{
  GbPlan *plan;
  GbTrace *trace;
  GbRange range;
} Request;

struct _GbRangeLabel
{
  GtkBox parent_instance;
  GtkWidget *label;
  Request asked; /* empty while no time is selected */
  GbJob *job;
};

G_DEFINE_FINAL_TYPE (GbRangeLabel, gb_range_label, GTK_TYPE_BOX)

static Request
copy_request (const Request *request)
{
  return (Request){ gb_plan_ref (request->plan), gb_trace_ref (request->trace), request->range };
}

static void
clear_request (Request *request)
{
  g_clear_pointer (&request->plan, gb_plan_unref);
  g_clear_pointer (&request->trace, gb_trace_unref);
}

static void
free_request (gpointer request)
{
  clear_request (request);
  g_free (request);
}

static gpointer
summarize (gpointer data, GCancellable *cancellable, GError **error)
{
  const Request *request = data;

  return gb_range_summarize (request->plan, request->trace, request->range, cancellable, error);
}

static void
on_summarized (gpointer self, gpointer request, gpointer result, const GError *error)
{
  g_autofree char *text = result;

  g_object_set (GB_RANGE_LABEL (self)->label, "label", text != NULL ? text : "", "tooltip-text", text,
                "sensitive", TRUE, NULL);
  gtk_widget_set_visible (self, text != NULL);
}

static void
forget (GbRangeLabel *self)
{
  gb_job_drop (&self->job);
  clear_request (&self->asked);
}

void
gb_range_label_update (GbRangeLabel *self, GbGraph *graph)
{
  static const GbJobKind kind = { summarize, on_summarized, free_request, g_free };
  const GbTimelineState *timeline = graph != NULL ? gb_timeline_get (gb_graph_get_timeline (graph)) : NULL;

  if (timeline == NULL || !gb_range_is_set (timeline->selection) ||
      gb_range_length (timeline->selection) == 0)
    {
      forget (self);
      gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
      return;
    }

  const Request wanted = { gb_graph_get_plan (graph), timeline->trace, timeline->selection };

  if (wanted.plan == self->asked.plan && wanted.trace == self->asked.trace &&
      gb_range_equal (wanted.range, self->asked.range))
    return;
  forget (self);
  self->asked = copy_request (&wanted);
  /* The old text stays, dimmed, so that the bar does not flicker during a drag. */
  gtk_widget_set_sensitive (self->label, FALSE);
  gb_job_start (&self->job, &kind, self,
                g_memdup2 ((const Request[]){ copy_request (&wanted) }, sizeof wanted));
}

static void
gb_range_label_dispose (GObject *object)
{
  forget (GB_RANGE_LABEL (object));
  G_OBJECT_CLASS (gb_range_label_parent_class)->dispose (object);
}

static void
gb_range_label_class_init (GbRangeLabelClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = gb_range_label_dispose;
}

static void
gb_range_label_init (GbRangeLabel *self)
{
  self->label = gb_ui_add (self, gb_ui_new_label (NULL, "accent"));
}

GtkWidget *
gb_range_label_new (void)
{
  return g_object_new (GB_TYPE_RANGE_LABEL, "visible", FALSE, NULL);
}
