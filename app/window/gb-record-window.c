#include "app/window/gb-record-window.h"

#include "app/record/gb-record-instructions.h"
#include "app/record/gb-record-review.h"
#include "app/window/gb-package-question.h"
#include "app/window/gb-record-form.h"
#include "model/base/gb-job.h"
#include "model/base/gb-text.h"
#include "widgets/controls/gb-dialogs.h"

#define NEWS_INTERVAL_MS 100
#define MARGIN 18

#define GB_TYPE_RECORD_WINDOW (gb_record_window_get_type ())
G_DECLARE_FINAL_TYPE (GbRecordWindow, gb_record_window, GB, RECORD_WINDOW, AdwWindow)

typedef enum
{
  PHASE_CHOOSING,
  PHASE_UNFINISHED, /* an earlier recording waits to be saved */
  PHASE_STARTING,
  PHASE_RECORDING,
  PHASE_BUSY, /* saving, checking or packaging */
  PHASE_ENDED,
} Phase;

typedef struct
{
  GbRecordNews kind;
  char text[];
} News;

/* What the window shares with its job. */
typedef struct
{
  GbRecordPlan *plan; /* NULL to finish an earlier recording */
  char *output;       /* for that; may be NULL */
  GbRecordControls controls;
} Run;

typedef struct
{
  GbPackageWriter *writer;
  char *path;
} Package;

struct _GbRecordWindow
{
  AdwWindow parent_instance;
  GbWindow *parent; /* weak */
  GbJob *job;
  Run *run; /* the job's */
  GbRecorded *recorded;
  Phase phase;
  gint64 start_us;
  guint news_source;
  gboolean closes_when_saved;

  GActionMap *actions;
  GbRecordForm *form;
  GtkWidget *status;
  GtkLabel *heading;
  GtkLabel *log;
  GtkWidget *mark_entry;
  GtkWidget *choosing_buttons;
  GtkWidget *unfinished_buttons;
  GtkWidget *recording_buttons;
  GtkWidget *ended_buttons;
};

G_DEFINE_FINAL_TYPE (GbRecordWindow, gb_record_window, ADW_TYPE_WINDOW)

static GbRecordWindow *instance;

static void
enter (GbRecordWindow *self, Phase phase, const char *heading)
{
  GtkWidget *const rows[] = { [PHASE_CHOOSING] = self->choosing_buttons,
                              [PHASE_UNFINISHED] = self->unfinished_buttons,
                              [PHASE_RECORDING] = self->recording_buttons,
                              [PHASE_ENDED] = self->ended_buttons };
  const gboolean has_trace = self->recorded != NULL && self->recorded->path != NULL;

  self->phase = phase;
  gtk_window_set_focus (GTK_WINDOW (self), NULL);
  gtk_label_set_text (self->heading, heading);
  gtk_widget_set_visible (GTK_WIDGET (self->form), phase == PHASE_CHOOSING);
  gtk_widget_set_visible (self->status, phase != PHASE_CHOOSING);
  for (gsize i = 0; i < G_N_ELEMENTS (rows); i++)
    if (rows[i] != NULL)
      gtk_widget_set_visible (rows[i], i == phase);
  gb_ui_enable (self->actions, "open", has_trace);
  gb_ui_enable (self->actions, "package", has_trace);

  GtkWidget *usual = rows[phase] != NULL ? gtk_widget_get_last_child (rows[phase]) : NULL;

  gtk_window_set_default_widget (GTK_WINDOW (self), phase == PHASE_CHOOSING ? usual : NULL);
  if (phase == PHASE_CHOOSING)
    gtk_widget_child_focus (GTK_WIDGET (self->form), GTK_DIR_TAB_FORWARD);
  else if (usual != NULL)
    gtk_widget_grab_focus (phase == PHASE_RECORDING ? self->mark_entry : usual);
  gb_ui_announce (GTK_WIDGET (self), heading);
}

static void
add_to_log (const GbRecordWindow *self, const char *text)
{
  const char *before = gtk_label_get_text (self->log);
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  g_autofree char *all = g_strconcat (before, *before != '\0' ? "\n" : "", valid, NULL);

  gtk_label_set_text (self->log, all);
}

static void
take_news (GbRecordWindow *self, const Run *run)
{
  for (News *news; (news = g_async_queue_try_pop (run->controls.user_data)) != NULL; g_free (news))
    {
      add_to_log (self, news->text);
      if (news->kind == GB_NEWS_STARTED)
        self->start_us = g_get_monotonic_time ();
      if (news->kind != GB_NEWS_NOTE)
        enter (self, news->kind == GB_NEWS_STARTED ? PHASE_RECORDING : PHASE_BUSY,
               news->kind == GB_NEWS_STARTED ? _ ("Recording") : _ ("Saving…"));
    }
}

static gboolean
follow_run (gpointer window)
{
  GbRecordWindow *self = window;

  take_news (self, self->run);

  const int seconds = (int) ((g_get_monotonic_time () - self->start_us) / G_USEC_PER_SEC);
  g_autofree char *heading = g_strdup_printf (_ ("Recording: %d:%02d"), seconds / 60, seconds % 60);

  if (self->phase == PHASE_RECORDING)
    gtk_label_set_text (self->heading, heading);
  return G_SOURCE_CONTINUE;
}

static void
fail (GbRecordWindow *self, const char *heading, const GError *error)
{
  add_to_log (self, error->message);
  enter (self, PHASE_ENDED, heading);
}

static gpointer
review (gpointer recorded, GCancellable *cancellable, GError **error)
{
  return gb_record_review (recorded, cancellable, error);
}

static void
on_reviewed (gpointer window, gpointer input, gpointer result, const GError *error)
{
  g_autoptr (GbRecordReview) verdict = result;

  if (verdict == NULL)
    {
      fail (window, _ ("Could Not Check the Recording"), error);
      return;
    }
  add_to_log (window, verdict->text);
  enter (window, PHASE_ENDED, verdict->title);
}

static void
start_review (GbRecordWindow *self)
{
  static const GbJobKind kind = { review, on_reviewed, (GDestroyNotify) gb_recorded_free,
                                  (GDestroyNotify) gb_record_review_free };
  GbRecorded *copy = g_memdup2 (self->recorded, sizeof *copy);

  copy->path = g_strdup (copy->path);
  enter (self, PHASE_BUSY, _ ("Checking…"));
  gb_job_start (&self->job, &kind, self, copy);
}

static void
queue_news (GbRecordNews kind, const char *text, gpointer queue)
{
  News *news = g_malloc (sizeof *news + strlen (text) + 1);

  news->kind = kind;
  memcpy (news->text, text, strlen (text) + 1);
  g_async_queue_push (queue, news);
}

static gpointer
record (gpointer input, GCancellable *cancellable, GError **error)
{
  const Run *run = input;

  return run->plan != NULL ? gb_record (run->plan, &run->controls, error)
                           : gb_record_finish (run->output, &run->controls, error);
}

static void
free_run (gpointer input)
{
  Run *run = input;

  g_clear_pointer (&run->plan, gb_record_plan_free);
  g_free (run->output);
  g_object_unref (run->controls.stop);
  g_async_queue_unref (run->controls.marks);
  g_async_queue_unref (run->controls.user_data);
  g_free (run);
}

static void
on_recorded (gpointer window, gpointer run, gpointer recorded, const GError *error)
{
  GbRecordWindow *self = window;

  take_news (self, run);
  g_clear_handle_id (&self->news_source, g_source_remove);
  self->run = NULL;
  self->recorded = recorded;
  if (recorded == NULL)
    fail (self, _ ("Recording Failed"), error);
  else if (self->closes_when_saved)
    gtk_window_destroy (window);
  else if (self->recorded->path == NULL)
    enter (self, PHASE_ENDED, _ ("Now Restart Windows"));
  else
    start_review (self);
}

/* Takes @plan. */
static void
start_run (GbRecordWindow *self, GbRecordPlan *plan, const char *output)
{
  static const GbJobKind kind = { record, on_recorded, free_run, (GDestroyNotify) gb_recorded_free,
                                  .delays_exit = TRUE };
  const Run run = { plan,
                    g_strdup (output),
                    { g_cancellable_new (), g_async_queue_new_full (g_free), queue_news,
                      g_async_queue_new_full (g_free) } };

  g_clear_pointer (&self->recorded, gb_recorded_free);
  gtk_label_set_text (self->log, "");
  enter (self, PHASE_STARTING, _ ("Starting…"));
  self->closes_when_saved = FALSE;
  self->run = g_memdup2 (&run, sizeof run);
  self->news_source = g_timeout_add (NEWS_INTERVAL_MS, follow_run, self);
  gb_job_start (&self->job, &kind, self, self->run);
}

static void
on_start (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  GbRecordWindow *self = window;
  g_autoptr (GError) error = NULL;
  GbRecordPlan *plan = gb_record_form_make_plan (self->form, FALSE, &error);

  if (plan != NULL)
    start_run (self, plan, NULL);
  else
    gb_tell_error (self, _ ("Cannot Record"), error->message);
}

static void
on_copy_steps (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  GbRecordWindow *self = window;
  g_autoptr (GError) error = NULL;
  g_autoptr (GbRecordPlan) plan = gb_record_form_make_plan (self->form, TRUE, &error);
  g_autofree char *steps = plan != NULL ? gb_record_write_instructions (plan, &error) : NULL;

  if (steps == NULL)
    {
      gb_tell_error (self, _ ("Cannot Write the Steps"), error->message);
      return;
    }
  gdk_clipboard_set_text (gtk_widget_get_clipboard (window), steps);
  gb_tell (self->form, _ ("Copied the commands, to send to someone on Windows"), NULL);
}

static void
finish_as (gpointer window, const char *path)
{
  start_run (window, NULL, path);
}

static void
on_finish (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  finish_as (window, NULL);
}

static void
on_finish_as (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  gb_ask_for_file (window, &(GbFileQuestion){ _ ("Save the Recording"), _ ("Traces"), "etl", "trace" },
                   finish_as);
}

static void
mark (GbRecordWindow *self)
{
  if (self->run != NULL)
    g_async_queue_push (self->run->controls.marks,
                        gb_record_new_mark (gtk_editable_get_text (GTK_EDITABLE (self->mark_entry))));
  gtk_editable_set_text (GTK_EDITABLE (self->mark_entry), "");
}

static void
on_mark (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  mark (window);
}

static void
on_stop (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  const GbRecordWindow *self = window;

  if (self->run != NULL)
    g_cancellable_cancel (self->run->controls.stop);
}

static void
offer_choices (GbRecordWindow *self)
{
  g_autofree char *unfinished = gb_record_find_unfinished ();

  gb_record_form_renew_output (self->form);
  gtk_label_set_text (self->log, "");
  if (unfinished != NULL)
    add_to_log (self, unfinished);
  enter (self, unfinished != NULL ? PHASE_UNFINISHED : PHASE_CHOOSING,
         unfinished != NULL ? _ ("A Recording Waits to Be Saved") : "");
}

static void
on_again (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  offer_choices (window);
}

/* A trace that is open stays, in its own window. */
static void
on_open (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  GbRecordWindow *self = window;
  const gboolean is_free = self->parent != NULL && gtk_widget_get_visible (GTK_WIDGET (self->parent)) &&
                           gb_window_get_workspace (self->parent) == NULL;
  GbWindow *target = is_free ? self->parent : gb_window_new (gtk_window_get_application (window), NULL);

  gb_window_open (target, self->recorded->path);
  gtk_window_present (GTK_WINDOW (target));
  gtk_window_destroy (window);
}

static gpointer
write_package (gpointer input, GCancellable *cancellable, GError **error)
{
  const Package *package = input;

  return gb_record_save_package (package->writer, package->path, cancellable, error);
}

static void
free_package (gpointer input)
{
  Package *package = input;

  gb_package_writer_free (package->writer);
  g_free (package->path);
  g_free (package);
}

static void
on_packaged (gpointer window, gpointer input, gpointer result, const GError *error)
{
  g_autofree char *news = result;

  if (news == NULL)
    {
      fail (window, _ ("Could Not Save the Package"), error);
      return;
    }
  add_to_log (window, news);
  enter (window, PHASE_ENDED, _ ("Package Saved"));
}

static void
package_as (gpointer window, GbPackageWriter *writer, const char *path)
{
  static const GbJobKind kind = { write_package, on_packaged, free_package, g_free, .delays_exit = TRUE };
  GbRecordWindow *self = window;
  const Package package = { writer, g_strdup (path) };

  enter (self, PHASE_BUSY, _ ("Saving the Package…"));
  gb_job_start (&self->job, &kind, self, g_memdup2 (&package, sizeof package));
}

/* @input has the trace's path, and the heading to go back to. */
static gpointer
prepare_package (gpointer input, GCancellable *cancellable, GError **error)
{
  return gb_record_prepare_package (((char **) input)[0], TRUE, cancellable, error);
}

static void
on_package_prepared (gpointer window, gpointer input, gpointer writer, const GError *error)
{
  char **texts = input;

  if (writer == NULL)
    {
      fail (window, _ ("Could Not Save the Package"), error);
      return;
    }
  enter (window, PHASE_ENDED, texts[1]);
  gb_ask_to_save_package (window, writer, texts[0], package_as);
}

static void
on_package (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  static const GbJobKind kind = { prepare_package, on_package_prepared, (GDestroyNotify) g_strfreev,
                                  (GDestroyNotify) gb_package_writer_free };
  GbRecordWindow *self = window;
  char **input =
    g_strdupv ((char *[]){ self->recorded->path, (char *) gtk_label_get_text (self->heading), NULL });

  enter (self, PHASE_BUSY, _ ("Working…"));
  gb_job_start (&self->job, &kind, self, input);
}

/* It stays until the recording is saved, so that a failure is seen. */
static gboolean
gb_record_window_close_request (GtkWindow *window)
{
  GbRecordWindow *self = GB_RECORD_WINDOW (window);

  if (self->run == NULL)
    return GTK_WINDOW_CLASS (gb_record_window_parent_class)->close_request (window);
  self->closes_when_saved = TRUE;
  g_cancellable_cancel (self->run->controls.stop);
  return GDK_EVENT_STOP;
}

static gboolean
close_unless_recording (GtkWidget *window, GVariant *arguments, gpointer unused)
{
  if (GB_RECORD_WINDOW (window)->run == NULL)
    gtk_window_close (GTK_WINDOW (window));
  return TRUE;
}

static void
gb_record_window_dispose (GObject *object)
{
  GbRecordWindow *self = GB_RECORD_WINDOW (object);

  if (self->run != NULL)
    g_cancellable_cancel (g_steal_pointer (&self->run)->controls.stop);
  if (instance == self)
    instance = NULL;
  gb_job_drop (&self->job);
  g_clear_handle_id (&self->news_source, g_source_remove);
  g_clear_pointer (&self->recorded, gb_recorded_free);
  g_clear_weak_pointer (&self->parent);
  G_OBJECT_CLASS (gb_record_window_parent_class)->dispose (object);
}

static void
gb_record_window_class_init (GbRecordWindowClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = gb_record_window_dispose;
  GTK_WINDOW_CLASS (klass)->close_request = gb_record_window_close_request;
  gtk_widget_class_add_binding (GTK_WIDGET_CLASS (klass), GDK_KEY_Escape, 0, close_unless_recording, NULL);
}

/* @buttons has a label and an action for each, and then NULL. The last is the usual one. */
static GtkWidget *
add_buttons (GtkWidget *page, const char *const *buttons)
{
  GtkWidget *row = gb_ui_add (page, g_object_new (GTK_TYPE_BOX, "spacing", 9, "halign", GTK_ALIGN_END, NULL));

  for (; *buttons != NULL; buttons += 2)
    gb_ui_add (row, g_object_new (GTK_TYPE_BUTTON, "label", buttons[0], "use-underline", TRUE, "action-name",
                                  buttons[1], NULL));
  gtk_widget_add_css_class (gtk_widget_get_last_child (row), "suggested-action");
  return row;
}

static GtkWidget *
make_page (GbRecordWindow *self)
{
  GtkWidget *page =
    g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", MARGIN, "margin-start",
                  MARGIN, "margin-end", MARGIN, "margin-top", MARGIN, "margin-bottom", MARGIN, NULL);
  GtkWidget *body = gb_ui_new_box (GTK_ORIENTATION_VERTICAL, 0, NULL);

  self->form = GB_RECORD_FORM (gb_ui_add (body, g_object_new (GB_TYPE_RECORD_FORM, NULL)));
  self->status = gb_ui_add (body, gb_ui_new_box (GTK_ORIENTATION_VERTICAL, MARGIN, NULL));
  self->heading = GTK_LABEL (gb_ui_add (self->status, gb_ui_new_paragraph ("", "title-2 numeric")));
  self->log = GTK_LABEL (gb_ui_add (self->status, gb_ui_new_paragraph ("", NULL)));
  gtk_label_set_selectable (self->log, TRUE);
  gb_ui_add (page, gb_ui_new_scroller (body));
  self->choosing_buttons =
    add_buttons (page, (const char *const[]){ _ ("_Copy Steps for Windows"), "record.copy-steps",
                                              _ ("_Start"), "record.start", NULL });
  self->unfinished_buttons = add_buttons (
    page, (const char *const[]){ _ ("Save _As…"), "record.finish-as", _ ("_Save"), "record.finish", NULL });
  self->recording_buttons = add_buttons (
    page, (const char *const[]){ _ ("_Mark"), "record.mark", _ ("_Stop and Save"), "record.stop", NULL });
  self->ended_buttons =
    add_buttons (page, (const char *const[]){ _ ("_Record Again"), "record.again", _ ("Save as _Package…"),
                                              "record.package", _ ("_Open Recording"), "record.open", NULL });
  self->mark_entry =
    g_object_new (GTK_TYPE_ENTRY, "placeholder-text", _ ("Text of a mark"), "width-chars", 32, NULL);
  gb_ui_set_name (self->mark_entry, _ ("Text of a mark"));
  gb_signal_follow (self->mark_entry, "activate", mark, self);
  gtk_box_prepend (GTK_BOX (self->recording_buttons), self->mark_entry);
  return page;
}

static void
follow_problem (const GbRecordWindow *self)
{
  gb_ui_enable (self->actions, "start", gb_record_form_can_record (self->form));
}

static void
gb_record_window_init (GbRecordWindow *self)
{
  static const GActionEntry entries[] = {
    { "start", on_start },   { "copy-steps", on_copy_steps },
    { "finish", on_finish }, { "finish-as", on_finish_as },
    { "mark", on_mark },     { "stop", on_stop },
    { "again", on_again },   { "package", on_package },
    { "open", on_open },
  };
  GtkWidget *content = gb_ui_new_box (GTK_ORIENTATION_VERTICAL, 0, NULL);

  self->actions = gb_ui_add_actions (GTK_WIDGET (self), "record", entries, G_N_ELEMENTS (entries));
  gb_ui_add (content, adw_header_bar_new ());
  gb_ui_add (content, g_object_new (ADW_TYPE_TOAST_OVERLAY, "child", make_page (self), NULL));
  adw_window_set_content (ADW_WINDOW (self), content);
  gb_signal_follow (self->form, "problem-changed", follow_problem, self);
  offer_choices (self);
}

void
gb_record_window_present (GbWindow *parent)
{
  if (instance == NULL)
    instance = g_object_new (GB_TYPE_RECORD_WINDOW, "title", _ ("Record"), "application",
                             gtk_window_get_application (GTK_WINDOW (parent)), "default-width", 880,
                             "default-height", 500, NULL);
  g_set_weak_pointer (&instance->parent, parent);
  gtk_window_present (GTK_WINDOW (instance));
}
