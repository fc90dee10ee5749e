#include "app/record/gb-record-session.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "app/record/gb-log-tail.h"
#include "app/record/gb-record-agent.h"
#include "app/record/gb-record-driver.h"
#include "app/record/gb-stop-conditions.h"
#include "import/core/gb-appended-marks.h"
#include "model/analysis/findings/gb-recorded-command.h"
#include "model/base/gb-error.h"
#include "model/base/gb-files.h"
#include "model/base/gb-text.h"

#define WATCH_INTERVAL_MS 50

typedef struct
{
  const GbRecordPlan *plan; /* NULL if it only finishes */
  const GbRecordControls *controls;
  GbRecordOrder *order;
  GbChannel *channel;
  GbChild *child;
  GbLogTail *mark_file;
  GbStopConditions *conditions; /* NULL unless it is recording */
  gboolean has_run_child;
  guint n_marks;
  char *saved;
  GError *failure; /* the first */
} Session;

static void
clear_session (Session *session)
{
  g_clear_pointer (&session->order, gb_record_order_free);
  g_clear_pointer (&session->channel, gb_channel_free);
  g_clear_pointer (&session->child, gb_child_free);
  g_clear_pointer (&session->mark_file, gb_log_tail_free);
  g_clear_pointer (&session->conditions, gb_stop_conditions_free);
  g_clear_error (&session->failure);
  g_free (session->saved);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Session, clear_session)

/* Takes @text. */
static void
report (const Session *session, GbRecordNews news, char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);

  session->controls->tell (news, valid, session->controls->user_data);
  g_free (text);
}

char *
gb_record_new_mark (const char *text)
{
  g_autofree char *valid = g_strstrip (g_utf8_make_valid (text, -1));
  g_autofree char *start =
    g_utf8_substring (valid, 0, MIN (g_utf8_strlen (valid, -1), GB_MAX_MARK_CHARACTERS));

  return g_strdup_printf ("%" G_GINT64_FORMAT " %s", g_get_monotonic_time (), start);
}

/* Takes @mark. */
static void
send_mark (Session *session, char *mark)
{
  g_autofree char *owned = mark;

  session->n_marks++;

  g_autofree char *whole =
    g_str_has_suffix (mark, " ") ? g_strdup_printf ("%s#%u", mark, session->n_marks) : g_strdup (mark);

  gb_channel_send (session->channel, GB_MESSAGE_MARK, whole);
  report (session, GB_NEWS_NOTE, g_strdup_printf (_ ("Marked “%s”."), strchr (whole, ' ') + 1));
}

static void
send_marks (Session *session)
{
  g_auto (GStrv) lines = gb_log_tail_read (session->mark_file, g_get_monotonic_time ());

  for (char *mark; (mark = g_async_queue_try_pop (session->controls->marks)) != NULL;)
    send_mark (session, mark);
  /* More at once are a mistake, and would fill the link while the agent is busy with the first. */
  for (guint i = 0; lines[i] != NULL && i < 100; i++)
    send_mark (session, gb_record_new_mark (lines[i]));
}

static void
stop (Session *session, const char *reason)
{
  gb_channel_send (session->channel, GB_MESSAGE_STOP, "");
  g_clear_pointer (&session->conditions, gb_stop_conditions_free);
  report (session, GB_NEWS_STOPPING, g_strdup_printf (_ ("Stopping: %s."), reason));
}

static gboolean
is_stopped_by_hand (const Session *session)
{
  return g_cancellable_is_cancelled (session->controls->stop) || gb_platform_was_interrupted ();
}

static char *
describe_end_of_child (const Session *session)
{
  guint32 status;

  return session->has_run_child && gb_child_has_ended (session->child, &status)
           ? g_strdup_printf (_ ("the command ended with status %u"), status)
           : NULL;
}

/* @agents_reason may be NULL. */
static void
watch (Session *session, const char *agents_reason)
{
  /* Asked first, so that the command's last marks and lines are still read. */
  g_autofree char *ending = describe_end_of_child (session);
  const gboolean is_by_hand = is_stopped_by_hand (session);
  gboolean is_event;
  g_autofree char *reason =
    gb_stop_conditions_check (session->conditions, g_get_monotonic_time (), &is_event);

  send_marks (session);
  if (is_event)
    {
      g_autofree char *mark = gb_record_new_mark (reason);

      gb_channel_send (session->channel, GB_MESSAGE_MARK, mark);
    }
  if (is_by_hand)
    stop (session, _ ("you asked for it"));
  else if (reason != NULL || ending != NULL || agents_reason != NULL)
    stop (session, reason != NULL ? reason : ending != NULL ? ending : agents_reason);
}

static void
mark_command (const Session *session)
{
  g_autofree char *program = g_filename_display_basename (session->plan->command[0]);
  g_autofree char *text =
    g_strdup_printf (GB_COMMAND_MARK "%.40s (%u)", program, (guint) session->order->child_id);
  g_autofree char *mark = gb_record_new_mark (text);

  gb_channel_send (session->channel, GB_MESSAGE_MARK, mark);
}

static void
begin (Session *session)
{
  const GbRecordPlan *plan = session->plan;

  session->conditions = gb_stop_conditions_new (plan, gb_platform_read_cpu_times, g_get_monotonic_time ());
  report (
    session, GB_NEWS_STARTED,
    g_strdup (plan->is_ring
                ? _ ("Recording into a ring, which keeps only the last events. Stop soon after the problem.")
                : _ ("Recording.")));
  if (*session->order->wpr != '\0' && plan->process != NULL && plan->command == NULL)
    report (session, GB_NEWS_NOTE,
            g_strdup_printf (_ ("Start %s now. The heap of one that was running before is not traced."),
                             plan->process));
  if (plan->log != NULL && !g_file_test (plan->log, G_FILE_TEST_IS_REGULAR))
    report (session, GB_NEWS_NOTE, g_strdup_printf (_ ("There is no file %s yet."), plan->log));
  if (session->child == NULL || is_stopped_by_hand (session))
    return;
  session->has_run_child = gb_child_run (session->child, &session->failure);
  if (!session->has_run_child)
    stop (session, _ ("the command cannot be started"));
  else if (*session->order->wpr == '\0')
    mark_command (session);
}

static void
take_message (Session *session, GbMessageKind kind, const char *text)
{
  if (kind == GB_MESSAGE_NOTE)
    report (session, GB_NEWS_NOTE, g_strdup (text));
  else if (kind == GB_MESSAGE_STARTED && session->plan != NULL && session->conditions == NULL)
    begin (session);
  else if (kind == GB_MESSAGE_FAILED && session->failure == NULL)
    g_set_error_literal (&session->failure, G_IO_ERROR, G_IO_ERROR_FAILED, text);
  else if (kind == GB_MESSAGE_SAVED)
    {
      g_autofree char *size = g_format_size (gb_record_measure_file (text));

      gb_text_set (&session->saved, text);
      report (session, GB_NEWS_NOTE, g_strdup_printf (_ ("Saved %s (%s)."), text, size));
    }
}

static gboolean
start_agent (Session *session, GError **error)
{
  g_autofree char *program = gb_platform_find_own_program ("goldbar-cli");
  g_autofree char *order = gb_record_order_to_text (session->order);

  g_clear_pointer (&session->channel, gb_channel_free);
  if (program != NULL)
    session->channel = gb_channel_new (
      gb_link_start ((const char *const[]){ program, "record", GB_AGENT_OPTION, order, NULL }, error));
  else
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                         _ ("recording needs goldbar-cli, which is not beside this program"));
  return session->channel != NULL;
}

/* FALSE if the agent died. */
static gboolean
follow_agent (Session *session)
{
  for (;;)
    {
      g_autofree char *text = NULL;
      const GbMessageKind kind = gb_channel_receive (session->channel, WATCH_INTERVAL_MS, &text);

      if (kind == GB_MESSAGE_DONE || kind == GB_MESSAGE_CLOSED)
        return kind == GB_MESSAGE_DONE;
      take_message (session, kind, text);
      if (session->conditions != NULL)
        watch (session, kind == GB_MESSAGE_STOPPING ? text : NULL);
    }
}

/* perf finishes its file by itself when the agent dies. wpr goes on, so a second agent stops it. */
static gboolean
replace_agent (Session *session, GError **error)
{
  g_autoptr (GbRecordOrder) journal = *session->order->wpr != '\0' ? gb_record_journal_read () : NULL;

  g_clear_pointer (&session->conditions, gb_stop_conditions_free);
  if (journal != NULL && !session->order->is_running &&
      g_str_equal (journal->instance, session->order->instance))
    {
      session->order->is_running = TRUE;
      session->order->has_changed_heap = journal->has_changed_heap;
      report (session, GB_NEWS_STOPPING,
              g_strdup (_ ("The process that works the recorder has died. Another stops the recording.")));
      if (start_agent (session, NULL) && follow_agent (session))
        return TRUE;
    }
  g_set_error (error, G_IO_ERROR, G_IO_ERROR_FAILED,
               journal != NULL
                 ? _ ("the process that works the recorder has died; “goldbar-cli record --finish” saves %s")
                 : _ ("the process that works the recorder has died; what was recorded is in %s"),
               session->order->output);
  return FALSE;
}

static gboolean
make_empty_file (const char *path, int mode, GError **error)
{
  const int descriptor = g_open (path, O_WRONLY | O_CREAT | O_EXCL, mode);
  const int cause = errno;

  if (descriptor >= 0)
    return g_close (descriptor, error);
  g_set_error (error, G_IO_ERROR, g_io_error_from_errno (cause), "%s: %s", path,
               cause == EEXIST ? _ ("it exists, and a recording replaces nothing; name another file")
                               : g_strerror (cause));
  return FALSE;
}

/* With the user's own rights, and before anyone is asked for more. */
static gboolean
reserve_files (Session *session, GError **error)
{
  const char *output = session->order->output;
  g_autofree char *folder = g_path_get_dirname (output);
  g_autofree char *marks = gb_record_order_get_marks_path (session->order);
  /* A restart leaves both behind. */
  const gboolean may_exist = session->order->is_running && gb_record_measure_file (output) == 0;

  g_mkdir_with_parents (folder, 0700);
  if (may_exist)
    gb_record_remove_leftovers (session->order);
  if (!make_empty_file (output, 0600, error))
    return FALSE;
  if (!make_empty_file (marks, 0644, error))
    {
      g_unlink (output);
      return FALSE;
    }
  session->mark_file = gb_log_tail_new (marks);
  return TRUE;
}

static gboolean
hold_command (Session *session, GError **error)
{
  char **command = session->plan != NULL ? session->plan->command : NULL;

  if (command == NULL)
    return TRUE;

  g_autofree char *program = g_find_program_in_path (command[0]);

  if (program == NULL)
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, _ ("there is no program “%s”"), command[0]);
  else if ((session->child =
              gb_child_new ((const char *const *) command, session->plan->typed_command, error)) != NULL)
    session->order->child_id = gb_child_get_id (session->child);
  return session->child != NULL;
}

static GbRecorded *
run (Session *session, GError **error)
{
  const GbRecordOrder *order = session->order;

  if (!reserve_files (session, error))
    return NULL;
  if ((!order->is_running && !gb_record_check_space (order, error)) || !hold_command (session, error) ||
      !start_agent (session, error) || (!follow_agent (session) && !replace_agent (session, error)))
    {
      gb_record_remove_leftovers (order);
      return NULL;
    }

  g_autofree char *ending = describe_end_of_child (session);

  if (session->has_run_child && ending == NULL)
    report (session, GB_NEWS_NOTE, g_strdup (_ ("The command is still running.")));
  if (session->failure != NULL)
    {
      g_propagate_error (error, g_steal_pointer (&session->failure));
      return NULL;
    }
  if (session->saved == NULL)
    report (session, GB_NEWS_NOTE,
            g_strdup (_ (
              "The next boot will be recorded. Choose Restart, not Shut Down. Log on, wait two minutes, and "
              "then finish the recording: with Record in the window, or with “goldbar-cli record --finish”. "
              "Until then it goes on growing.")));
  return g_memdup2 (
    &(GbRecorded){ g_steal_pointer (&session->saved), gb_record_order_get_scenario (order), order->is_ring },
    sizeof (GbRecorded));
}

/* Fails if another Goldbar is still at work on it. */
static gboolean
check_abandoned (const GbRecordOrder *journal, GError **error)
{
  g_autoptr (GbFile) lock = gb_record_journal_lock (journal, error);

  return lock != NULL;
}

GbRecorded *
gb_record (const GbRecordPlan *plan, const GbRecordControls *controls, GError **error)
{
  g_autofree char *wpr = gb_record_find_wpr ();
  g_autoptr (GbRecordOrder) journal = wpr != NULL ? gb_record_journal_read () : NULL;
  g_auto (Session) session = { plan, controls };

  if (plan->output == NULL || g_str_equal (plan->output, GB_STANDARD_OUTPUT))
    g_set_error_literal (error, GB_ERROR, GB_ERROR_USAGE, _ ("name the file to record to"));
  else if (wpr != NULL && !g_file_test (wpr, G_FILE_TEST_IS_REGULAR))
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                 _ ("there is no %s; it comes with Windows 10 and later"), wpr);
  else if (journal == NULL)
    session.order = gb_record_order_new (plan, wpr, g_canonicalize_filename (plan->output, NULL));
  else if (check_abandoned (journal, error))
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_BUSY,
                 _ ("the recording to %s is not finished; run “goldbar-cli record --finish” first"),
                 journal->output);
  return session.order != NULL ? run (&session, error) : NULL;
}

char *
gb_record_find_unfinished (void)
{
  g_autoptr (GbRecordOrder) journal = gb_record_journal_read ();

  return journal != NULL && check_abandoned (journal, NULL) ? g_strdup (journal->output) : NULL;
}

GbRecorded *
gb_record_finish (const char *output, const GbRecordControls *controls, GError **error)
{
  g_autofree char *wpr = gb_record_find_wpr ();
  g_auto (Session) session = { NULL, controls, wpr != NULL ? gb_record_journal_read () : NULL };

  if (session.order == NULL)
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, _ ("Goldbar has no recording to finish"));
  if (session.order == NULL || !check_abandoned (session.order, error))
    return NULL;
  if (!gb_text_is_empty (output))
    {
      gb_record_remove_leftovers (session.order);
      g_free (session.order->output);
      session.order->output = g_canonicalize_filename (output, NULL);
    }
  /* Any of the user's programs can write the journal, so it does not choose what runs elevated. */
  gb_text_set (&session.order->wpr, wpr);
  session.order->is_running = TRUE;
  report (&session, GB_NEWS_STOPPING, g_strdup (_ ("Saving the recording.")));
  return run (&session, error);
}

void
gb_recorded_free (GbRecorded *recorded)
{
  g_free (recorded->path);
  g_free (recorded);
}
