#include <glib/gi18n.h>
#include <stdio.h>

#include "app/cli/gb-cli.h"
#include "app/record/gb-record-agent.h"
#include "app/record/gb-record-instructions.h"
#include "app/record/gb-record-review.h"
#include "model/base/gb-error.h"
#include "model/base/gb-files.h"
#include "model/base/gb-platform-recording.h"

typedef struct
{
  GbRecordChoices choices;
  char *package;
  gboolean opens;
  gboolean prints;
  gboolean finishes;
} Request;

static void
clear_request (Request *request)
{
  gb_record_choices_clear (&request->choices);
  g_free (request->package);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Request, clear_request)

/* It lives until the process ends, as does its queue. */
static gpointer
read_typed_marks (gpointer marks)
{
  for (char *line; (line = gb_platform_read_typed_line ()) != NULL; g_free (line))
    g_async_queue_push (marks, gb_record_new_mark (line));
  return NULL;
}

static GAsyncQueue *
get_marks (void)
{
  static GAsyncQueue *marks;

  if (marks == NULL)
    marks = g_async_queue_new_full (g_free);
  return marks;
}

/* On standard error, as the command has standard output. */
static void
print_news (GbRecordNews news, const char *text, gpointer user_data)
{
  const GbRecordPlan *plan = user_data;

  gb_cli_complain (text);
  if (news != GB_NEWS_STARTED || plan->command != NULL || !gb_platform_stderr_is_terminal ())
    return;
  gb_cli_complain (_ ("Ctrl+C stops and saves. To mark a moment, type any text and press Enter."));
  g_thread_unref (g_thread_new ("marks", read_typed_marks, get_marks ()));
}

static gboolean
open_window (const char *path, GError **error)
{
  g_autofree char *program = gb_platform_find_own_program ("goldbar");
  g_autoptr (GbChild) window =
    program != NULL ? gb_child_new ((const char *const[]){ program, path, NULL }, NULL, error) : NULL;

  if (program == NULL)
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                         _ ("the window, goldbar, is not installed"));
  return window != NULL && gb_child_run (window, error);
}

static gboolean
write_package (const char *path, const char *package, GError **error)
{
  g_autoptr (GbPackageWriter) writer = gb_record_prepare_package (path, FALSE, NULL, error);

  if (writer == NULL)
    return FALSE;

  g_autofree char *contents = gb_package_writer_describe (writer);

  gb_cli_complain (contents);

  g_autofree char *news = gb_record_save_package (writer, package, NULL, error);

  if (news == NULL)
    return FALSE;
  gb_cli_complain (news);
  gb_platform_give_to_caller (package);
  return TRUE;
}

static gboolean
follow_up (const Request *request, const GbRecorded *recorded, GError **error)
{
  g_autoptr (GbRecordReview) review = gb_record_review (recorded, NULL, error);

  if (review == NULL)
    return FALSE;

  g_autofree char *verdict =
    g_strconcat (review->title, *review->text != '\0' ? ".\n" : ".", review->text, NULL);

  gb_cli_complain (verdict);
  if (review->must_repeat)
    gb_cli_set_status (GB_EXIT_FOUND);
  if (request->package != NULL && !write_package (recorded->path, request->package, error))
    return FALSE;
  return !request->opens || open_window (recorded->path, error);
}

static gboolean
record (const Request *request, const GbRecordPlan *plan, GError **error)
{
  const GbRecordControls controls = { NULL, get_marks (), print_news, (gpointer) plan };

  if (plan->output == NULL && !request->finishes)
    {
      g_set_error_literal (error, GB_ERROR, GB_ERROR_USAGE, _ ("-o must name the file to record to"));
      return FALSE;
    }
  if (request->package != NULL && !gb_files_check_target (request->package, error))
    return FALSE;
  gb_platform_catch_interrupts (TRUE);

  g_autoptr (GbRecorded) recorded = request->finishes ? gb_record_finish (plan->output, &controls, error)
                                                      : gb_record (plan, &controls, error);

  gb_platform_catch_interrupts (FALSE);
  if (recorded == NULL || recorded->path == NULL)
    return recorded != NULL;

  const gboolean is_done = follow_up (request, recorded, error);

  /* Last, as root's perf reads only root's files. */
  if (!request->opens)
    gb_platform_give_to_caller (recorded->path);
  return is_done;
}

static gboolean
print_instructions (const GbRecordPlan *plan, GError **error)
{
  g_autofree char *text = gb_record_write_instructions (plan, error);

  if (text != NULL)
    g_print ("%s", text);
  return text != NULL;
}

static gboolean
parse (char **arguments, Request *request, GError **error)
{
  GbRecordChoices *choices = &request->choices;
  const GOptionEntry options[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &choices->output, N_ ("The new file to record to"),
      N_ ("FILE") },
    { "scenario", 0, 0, G_OPTION_ARG_FILENAME, &choices->scenario,
      N_ ("cpu (the default), delay, disk, memory, heap, virtualalloc, pool, handles, dotnet, gpu, network "
          "or boot"),
      N_ ("TYPE") },
    { "wprp", 0, 0, G_OPTION_ARG_FILENAME, &choices->profile,
      N_ ("Record this profile; FILE!NAME picks one of several"), N_ ("FILE") },
    { "process", 0, 0, G_OPTION_ARG_FILENAME, &choices->process,
      N_ ("The program whose heap to trace; on Linux, the one to follow if perf may not record all"),
      N_ ("NAME") },
    { "ring", 0, 0, G_OPTION_ARG_NONE, &choices->is_ring, N_ ("Keep only the last events, in memory") },
    { "seconds", 0, 0, G_OPTION_ARG_FILENAME, &choices->seconds, N_ ("Stop after this time"), "N" },
    { "cpu-above", 0, 0, G_OPTION_ARG_FILENAME, &choices->cpu_percent,
      N_ ("Stop when the use of all CPUs stays above this"), N_ ("PERCENT") },
    { "cpu-seconds", 0, 0, G_OPTION_ARG_FILENAME, &choices->cpu_seconds,
      N_ ("For how long it must stay there (5)"), "N" },
    { "log", 0, 0, G_OPTION_ARG_FILENAME, &choices->log,
      N_ ("Stop when a new line of this file matches --pattern"), N_ ("FILE") },
    { "pattern", 0, 0, G_OPTION_ARG_FILENAME, &choices->pattern, N_ ("A regular expression, for --log"),
      N_ ("PATTERN") },
    { "keep-free", 0, 0, G_OPTION_ARG_FILENAME, &choices->keep_free,
      N_ ("Stop in time to leave this much of the disk free (500MB)"), N_ ("SIZE") },
    { "open", 0, 0, G_OPTION_ARG_NONE, &request->opens, N_ ("Then open the recording in the window") },
    { "package", 0, 0, G_OPTION_ARG_FILENAME, &request->package, N_ ("Then write it as this .wpapk file too"),
      N_ ("FILE") },
    { "print", 0, 0, G_OPTION_ARG_NONE, &request->prints,
      N_ ("Only print the commands and the profile, to send to someone on Windows") },
    { "finish", 0, 0, G_OPTION_ARG_NONE, &request->finishes,
      N_ ("Save the recording of a boot, or one that was cut short") },
    { NULL },
  };

  choices->command = gb_cli_parse_with_program (&gb_command_record, arguments,
                                                (const GOptionEntry *const[]){ options, NULL }, error);
  return choices->command != NULL;
}

static gboolean
run (char **arguments, GError **error)
{
  g_auto (Request) request = { 0 };
  g_autofree char *wpr = gb_record_find_wpr ();

  if (g_strv_length (arguments) == 4 && g_str_equal (arguments[1], GB_AGENT_OPTION))
    return gb_record_agent_run (arguments[2], arguments[3], error);

  g_autoptr (GbRecordPlan) plan =
    parse (arguments, &request, error)
      ? gb_record_plan_new (&request.choices, wpr != NULL || request.prints, error)
      : NULL;

  return plan != NULL && (request.prints ? print_instructions (plan, error) : record (&request, plan, error));
}

const GbCommand gb_command_record = {
  "record",
  "[-- CMD…]",
  N_ ("Record a trace, with wpr on Windows or perf on Linux, and check it."),
  N_ ("It stops on Ctrl+C, when the command ends, or on the first condition that holds. Each line that is "
      "appended to FILE.marks becomes a mark. The exit status is 3 if the recording must be repeated.\n\n"
      "Examples:\n"
      "  goldbar-cli record -o slow.etl --scenario delay -- app.exe\n"
      "  goldbar-cli record -o busy.etl --ring --cpu-above 80\n"
      "  goldbar-cli record --scenario heap --process app.exe --print\n"),
  run,
};
