#include "widgets/panes/gb-sql-console.h"

#include <glib/gi18n.h>

#include "model/base/gb-error.h"
#include "model/base/gb-job.h"
#include "model/base/gb-signal.h"
#include "model/base/gb-text.h"
#include "model/session/gb-sql-tab.h"
#include "model/sql/gb-sql-examples.h"
#include "model/sql/gb-sql-history.h"
#include "model/sql/gb-table-sql.h"
#include "model/table/gb-format.h"
#include "widgets/controls/gb-ui.h"
#include "widgets/editors/gb-sql-editor.h"

#define LEAST_EDITOR_HEIGHT 92
#define MOST_ITEM_CHARACTERS 70

struct _GbSqlConsole
{
  GtkBox parent_instance;
  GbWorkspace *workspace;
  GActionMap *actions;
  GbSqlEditor *editor;
  GtkWidget *run_button;
  GtkWidget *cancel_button;
  GtkWidget *spinner;
  GtkWidget *status;
  GbJob *job;      /* NULL unless a query is running */
  char *kept_text; /* the last text that was run or loaded; any other is a draft */
  GbTab *tab;      /* weak: the current one */
  char *tab_query; /* the query that it last had; may be NULL */
};

G_DEFINE_FINAL_TYPE (GbSqlConsole, gb_sql_console, GTK_TYPE_BOX)

typedef struct
{
  GWeakRef tab; /* from which it was asked */
  GbTrace *trace;
  char *sql;
  GbSqlPlace place;
  guint32 n_rows;
  gint64 elapsed_us;
  GError *history_error;
} Job;

static void
free_job (gpointer data)
{
  Job *job = data;

  g_weak_ref_clear (&job->tab);
  gb_trace_unref (job->trace);
  g_clear_error (&job->history_error);
  g_free (job->sql);
  g_free (job);
}

static void
show_status (GbSqlConsole *self, const char *text, gboolean is_error)
{
  g_autoptr (GString) line = g_string_new (NULL);

  gb_text_append_printable (line, text);
  /* The model's messages are written to follow a program's name. */
  line->str[0] = g_ascii_toupper (line->str[0]);
  gtk_label_set_text (GTK_LABEL (self->status), line->str);
  gtk_widget_set_css_classes (self->status, (const char *[]){ is_error ? "error" : "dim-label", NULL });
}

static void
show_hint (GbSqlConsole *self)
{
  if (self->job == NULL)
    show_status (self, _ ("Ctrl+Enter runs the query."), FALSE);
}

static void
show_whether_running (GbSqlConsole *self)
{
  const gboolean is_running = self->job != NULL;

  if (gtk_widget_has_focus (self->run_button) || gtk_widget_has_focus (self->cancel_button))
    gtk_widget_grab_focus (GTK_WIDGET (self->editor));
  gb_ui_enable (self->actions, "cancel", is_running);
  g_object_set (self->spinner, "spinning", is_running, "visible", is_running, NULL);
}

static gpointer
run_job (gpointer data, GCancellable *cancellable, GError **error)
{
  Job *job = data;
  gint64 started_us = g_get_monotonic_time ();
  char *parameters = gb_sql_run (job->trace, job->sql, &job->n_rows, &job->place, cancellable, error);

  job->elapsed_us = g_get_monotonic_time () - started_us;
  if (parameters != NULL)
    gb_sql_history_add (job->sql, &job->history_error);
  return parameters;
}

static void
show_result (GbSqlConsole *self, Job *job, const char *parameters)
{
  g_autoptr (GbTab) tab = g_weak_ref_get (&job->tab);
  g_autofree char *count = gb_format_count (job->n_rows);
  g_autofree char *time = gb_format_duration (MAX (job->elapsed_us / 1000, 1) * GB_NS_PER_MS);
  g_autofree char *text =
    g_strdup_printf (ngettext ("%s row in %s", "%s rows in %s", job->n_rows), count, time);
  gboolean had_focus = gtk_widget_is_focus (GTK_WIDGET (self->editor));

  gb_text_set (&self->kept_text, job->sql);
  gb_sql_tab_show (self->workspace, tab, parameters);
  show_status (self, text, FALSE);
  if (job->history_error != NULL)
    gb_workspace_add_note (self->workspace, GB_SEVERITY_NOTE, _ ("SQL history"), job->history_error->message);
  /* A new tab takes the focus, but the next thing to do is mostly to refine the query. */
  if (had_focus)
    gtk_widget_grab_focus (GTK_WIDGET (self->editor));
}

static void
on_job_done (gpointer owner, gpointer data, gpointer result, const GError *error)
{
  g_autoptr (GbSqlConsole) self = g_object_ref (owner);
  Job *job = data;
  g_autofree char *parameters = result;

  show_whether_running (self);
  if (parameters != NULL)
    {
      show_result (self, job, parameters);
      return;
    }

  g_autofree char *text = gb_sql_editor_get_text (self->editor);

  show_status (self, error->message, TRUE);
  if (job->place.is_known && g_str_equal (text, job->sql))
    gb_sql_editor_mark (self->editor, job->place);
  if (g_error_matches (error, GB_ERROR, GB_ERROR_STORE_DAMAGED))
    gtk_widget_activate_action (GTK_WIDGET (self), "win.rebuild-store", NULL);
}

static void
on_run (GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  static const GbJobKind kind = { run_job, on_job_done, free_job, g_free };
  GbSqlConsole *self = user_data;
  Job *job = g_new0 (Job, 1);

  g_weak_ref_init (&job->tab, gb_workspace_get_current (self->workspace));
  job->trace = gb_trace_ref (gb_workspace_get_trace (self->workspace));
  job->sql = gb_sql_editor_get_text (self->editor);
  gb_job_start (&self->job, &kind, self, job);
  show_whether_running (self);
  show_status (self, _ ("Running…"), FALSE);
}

static void
on_cancel (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  gb_job_drop (&GB_SQL_CONSOLE (self)->job);
  show_whether_running (self);
  show_status (self, _ ("The query was cancelled."), FALSE);
}

static void
load (GbSqlConsole *self, const char *sql)
{
  gb_sql_editor_set_text (self->editor, sql);
  gb_text_set (&self->kept_text, sql);
}

static void
on_load (GSimpleAction *action, GVariant *sql, gpointer self)
{
  load (self, g_variant_get_string (sql, NULL));
  gtk_widget_grab_focus (self);
}

char *
gb_sql_console_get_text (GbSqlConsole *self)
{
  g_autofree char *text = gb_sql_editor_get_text (self->editor);

  return *text != '\0' ? g_steal_pointer (&text) : NULL;
}

static gboolean
has_draft (GbSqlConsole *self)
{
  g_autofree char *text = gb_sql_console_get_text (self);

  return text != NULL && !g_str_equal (text, self->kept_text);
}

void
gb_sql_console_offer_draft (GbSqlConsole *self, const char *sql)
{
  if (!has_draft (self))
    gb_sql_editor_set_text (self->editor, sql);
}

static void
follow_query (GbSqlConsole *self)
{
  const char *query = gb_sql_tab_get_query (gb_sql_tab_find_result (self->tab));

  if (g_strcmp0 (query, self->tab_query) == 0)
    return;

  g_autofree char *text = gb_sql_editor_get_text (self->editor);

  gb_text_set (&self->tab_query, query);
  if (query != NULL && !g_str_equal (text, query) && !has_draft (self))
    load (self, query);
}

static void
follow_tab (GbSqlConsole *self)
{
  if (self->tab != NULL)
    g_signal_handlers_disconnect_by_data (self->tab, self);
  g_set_weak_pointer (&self->tab, gb_workspace_get_current (self->workspace));
  if (self->tab != NULL)
    gb_signal_follow (self->tab, "changed", follow_query, self);
  follow_query (self);
}

static void
append_query (GMenu *menu, const char *sql)
{
  g_autofree char *label = gb_sql_summarize (sql, MOST_ITEM_CHARACTERS);

  gb_ui_append_item (menu, label, "sql.load", g_variant_new_take_string (g_utf8_make_valid (sql, -1)));
}

static void
make_history_menu (GtkMenuButton *button, gpointer user_data)
{
  const GbSqlConsole *self = user_data;
  g_auto (GStrv) queries = gb_sql_history_load ();
  g_autoptr (GMenu) menu = g_menu_new ();

  /* List the tab's query too: one from a profile is not in the history, and a draft keeps it out of the
   * editor. */
  if (self->tab_query != NULL && !g_strv_contains ((const char *const *) queries, self->tab_query))
    append_query (menu, self->tab_query);
  for (guint i = 0; queries[i] != NULL; i++)
    append_query (menu, queries[i]);
  if (g_menu_model_get_n_items (G_MENU_MODEL (menu)) == 0)
    g_menu_append (menu, _ ("No Queries Yet"), "sql.none");
  gtk_menu_button_set_menu_model (button, G_MENU_MODEL (menu));
  gtk_popover_set_has_arrow (gtk_menu_button_get_popover (button), FALSE);
}

static GtkWidget *
add_menu_button (GtkWidget *bar, const char *label, GMenu *menu)
{
  return gb_ui_add (bar, g_object_new (GTK_TYPE_MENU_BUTTON, "label", label, "menu-model", menu, "has-frame",
                                       FALSE, "direction", GTK_ARROW_UP, "valign", GTK_ALIGN_CENTER, NULL));
}

static GtkWidget *
add_button (GtkWidget *bar, const char *label, const char *tooltip, const char *action)
{
  return gb_ui_add (bar,
                    g_object_new (GTK_TYPE_BUTTON, "label", label, "tooltip-text", tooltip, "action-name",
                                  action, "focus-on-click", FALSE, "valign", GTK_ALIGN_CENTER, NULL));
}

static GtkWidget *
make_bar (GbSqlConsole *self)
{
  GtkWidget *bar = gb_ui_new_box (GTK_ORIENTATION_HORIZONTAL, 6, "sql-bar");
  g_autoptr (GMenu) examples = g_menu_new ();

  for (const GbSqlExample *example = gb_sql_examples; example->title != NULL; example++)
    gb_ui_append_item (examples, _ (example->title), "sql.load", g_variant_new_string (example->sql));
  self->spinner = gb_ui_add (bar, gtk_spinner_new ());
  self->status = gb_ui_add (bar, gb_ui_new_paragraph (NULL, NULL));
  g_object_set (self->status, "hexpand", TRUE, "lines", 3, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  gtk_popover_set_has_arrow (
    gtk_menu_button_get_popover (GTK_MENU_BUTTON (add_menu_button (bar, _ ("Examples"), examples))), FALSE);
  gtk_menu_button_set_create_popup_func (GTK_MENU_BUTTON (add_menu_button (bar, _ ("History"), NULL)),
                                         make_history_menu, self, NULL);
  self->cancel_button = add_button (bar, _ ("Cancel"), _ ("Stop the Query (Escape)"), "sql.cancel");
  self->run_button = add_button (bar, _ ("Run"), _ ("Run the Query (Ctrl+Enter)"), "sql.run");
  gtk_widget_add_css_class (self->run_button, "suggested-action");
  return bar;
}

static gboolean
on_key (GtkEventControllerKey *controller, guint keyval, guint keycode, GdkModifierType state,
        GbSqlConsole *self)
{
  gboolean runs = (keyval == GDK_KEY_Return || keyval == GDK_KEY_KP_Enter) && (state & GDK_CONTROL_MASK) != 0;
  gboolean cancels = keyval == GDK_KEY_Escape && self->job != NULL;

  if (runs || cancels)
    gtk_widget_activate_action (GTK_WIDGET (self), runs ? "sql.run" : "sql.cancel", NULL);
  return runs || cancels;
}

static gboolean
gb_sql_console_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (GB_SQL_CONSOLE (widget)->editor));
}

static void
gb_sql_console_dispose (GObject *object)
{
  GbSqlConsole *self = GB_SQL_CONSOLE (object);

  gb_job_drop (&self->job);
  g_clear_weak_pointer (&self->tab);
  G_OBJECT_CLASS (gb_sql_console_parent_class)->dispose (object);
}

static void
gb_sql_console_finalize (GObject *object)
{
  GbSqlConsole *self = GB_SQL_CONSOLE (object);

  g_free (self->kept_text);
  g_free (self->tab_query);
  g_object_unref (self->workspace);
  G_OBJECT_CLASS (gb_sql_console_parent_class)->finalize (object);
}

static void
gb_sql_console_class_init (GbSqlConsoleClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = gb_sql_console_dispose;
  G_OBJECT_CLASS (klass)->finalize = gb_sql_console_finalize;
  GTK_WIDGET_CLASS (klass)->grab_focus = gb_sql_console_grab_focus;
}

static void
gb_sql_console_init (GbSqlConsole *self)
{
  static const GActionEntry entries[] = { { "run", on_run },
                                          { "cancel", on_cancel },
                                          { "load", on_load, "s" } };
  GtkEventController *keys = gtk_event_controller_key_new ();

  gtk_widget_add_css_class (GTK_WIDGET (self), "sql-console");
  self->actions = gb_ui_add_actions (GTK_WIDGET (self), "sql", entries, G_N_ELEMENTS (entries));
  self->editor = gb_sql_editor_new ();
  gb_ui_add (self,
             g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->editor, "vexpand", TRUE, "hexpand", TRUE,
                           "min-content-height", LEAST_EDITOR_HEIGHT, "overflow", GTK_OVERFLOW_HIDDEN, NULL));
  gb_ui_add (self, make_bar (self));
  /* Before the editor, which would take Ctrl+Enter for a new line. */
  gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_CAPTURE);
  gb_ui_listen (self, keys, "key-pressed", G_CALLBACK (on_key), self);
  gb_signal_follow (gtk_text_view_get_buffer (GTK_TEXT_VIEW (self->editor)), "changed", show_hint, self);
  show_whether_running (self);
  load (self, gb_sql_examples[0].sql);
}

GtkWidget *
gb_sql_console_new (GbWorkspace *workspace)
{
  GbSqlConsole *self = g_object_new (GB_TYPE_SQL_CONSOLE, "orientation", GTK_ORIENTATION_VERTICAL, NULL);

  self->workspace = g_object_ref (workspace);
  gb_signal_follow (workspace, "tabs-changed", follow_tab, self);
  follow_tab (self);
  return GTK_WIDGET (self);
}
