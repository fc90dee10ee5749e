#include "model/session/gb-issues.h"

#include "model/base/gb-job.h"
#include "model/base/gb-signal.h"

struct _GbIssues
{
  GObject parent_instance;

  GbFindings *findings;
  GError *error;
  GbJob *job;
};

G_DEFINE_FINAL_TYPE (GbIssues, gb_issues, G_TYPE_OBJECT)

static guint changed_signal;

static gpointer
examine (gpointer trace, GCancellable *cancellable, GError **error)
{
  /* Load the stack tree now even if no rule needs it, as the user soon will. */
  gb_trace_look_up (trace, GB_LOOKUP_STACK_NODE, NULL, 0, NULL);
  return gb_findings_new (trace, cancellable, error);
}

static void
on_examined (gpointer owner, gpointer trace, gpointer findings, const GError *error)
{
  GbIssues *self = owner;
  /* Listeners use the old findings until they get the signal. */
  G_GNUC_UNUSED g_autoptr (GbFindings) old = self->findings;

  g_clear_error (&self->error);
  self->error = error != NULL ? g_error_copy (error) : NULL;
  self->findings = findings;
  g_signal_emit (self, changed_signal, 0);
}

static void
start (GbIssues *self, GbWorkspace *workspace)
{
  static const GbJobKind kind = { examine, on_examined, (GDestroyNotify) gb_trace_unref,
                                  (GDestroyNotify) gb_findings_unref, .is_low_priority = TRUE };

  gb_job_start (&self->job, &kind, self, gb_trace_ref (gb_workspace_get_trace (workspace)));
}

static void
gb_issues_finalize (GObject *object)
{
  GbIssues *self = GB_ISSUES (object);

  gb_job_drop (&self->job);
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
