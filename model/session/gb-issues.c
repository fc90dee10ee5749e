#include "model/session/gb-issues.h"

#include "model/base/gb-parallel.h"
#include "model/base/gb-signal.h"

struct _GbIssues
{
  GObject parent_instance;

  GbFindings *findings;
  GError *error;
  GCancellable *job;
};

G_DEFINE_FINAL_TYPE (GbIssues, gb_issues, G_TYPE_OBJECT)

static guint changed_signal;

static void
examine (GTask *task, gpointer source, gpointer trace, GCancellable *cancellable)
{
  GError *error = NULL;

  /* Even if no rule needs the stacks' tree, the user soon will. */
  gb_trace_look_up (trace, GB_LOOKUP_STACK_NODE, NULL, 0, NULL);

  GbFindings *findings = gb_findings_new (trace, cancellable, &error);

  if (findings != NULL)
    g_task_return_pointer (task, findings, (GDestroyNotify) gb_findings_unref);
  else
    g_task_return_error (task, error);
}

/* If it was cancelled, the object may be gone. */
static void
on_examined (GObject *source, GAsyncResult *result, gpointer user_data)
{
  GbIssues *self = user_data;

  if (g_cancellable_is_cancelled (g_task_get_cancellable (G_TASK (result))))
    return;

  /* Listeners let go of the old ones only when they hear. */
  G_GNUC_UNUSED g_autoptr (GbFindings) old = self->findings;

  g_clear_object (&self->job);
  g_clear_error (&self->error);
  self->findings = g_task_propagate_pointer (G_TASK (result), &self->error);
  g_signal_emit (self, changed_signal, 0);
}

static void
cancel (GbIssues *self)
{
  g_cancellable_cancel (self->job);
  g_clear_object (&self->job);
}

static void
start (GbIssues *self, GbWorkspace *workspace)
{
  cancel (self);
  self->job = g_cancellable_new ();

  g_autoptr (GTask) task = g_task_new (NULL, self->job, on_examined, self);

  g_task_set_priority (task, G_PRIORITY_LOW);
  g_task_set_task_data (task, gb_trace_ref (gb_workspace_get_trace (workspace)),
                        (GDestroyNotify) gb_trace_unref);
  gb_parallel_run_in_background (task, examine);
}

static void
gb_issues_finalize (GObject *object)
{
  GbIssues *self = GB_ISSUES (object);

  cancel (self);
  g_clear_pointer (&self->findings, gb_findings_unref);
  g_clear_error (&self->error);
  G_OBJECT_CLASS (gb_issues_parent_class)->finalize (object);
}

static void
gb_issues_class_init (GbIssuesClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = gb_issues_finalize;
  changed_signal = gb_signal_new ("changed", klass);
}

static void
gb_issues_init (GbIssues *self)
{
}

GbIssues *
gb_issues_new (GbWorkspace *workspace)
{
  GbIssues *self = g_object_new (GB_TYPE_ISSUES, NULL);

  gb_signal_follow (workspace, "trace-changed", start, self);
  start (self, workspace);
  return self;
}

GbFindings *
gb_issues_get_findings (GbIssues *self)
{
  return self->findings;
}

const GError *
gb_issues_get_error (GbIssues *self)
{
  return self->error;
}

gboolean
gb_issues_is_busy (GbIssues *self)
{
  return self->job != NULL;
}
