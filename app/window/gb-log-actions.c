/* The year and the time zone of a text log that lacks them. */
#include "app/cli/gb-naming-options.h"
#include "app/window/gb-window-private.h"
#include "import/core/gb-log-settings.h"
#include "model/trace/gb-log-facts.h"

typedef struct
{
  GbWindow *window;
  AdwMessageDialog *dialog;
  GtkEditable *year; /* each is NULL if the log has its own */
  GtkEditable *zone;
  GtkLabel *fault;
} Form;

/* Empty if it is to be assumed. */
static char *
get_text (GtkEditable *entry)
{
  return g_strstrip (g_strdup (entry != NULL ? gtk_editable_get_text (entry) : ""));
}

static void
on_changed (const Form *form)
{
  g_autofree char *year = get_text (form->year);
  g_autofree char *zone = get_text (form->zone);
  g_autoptr (GError) error = NULL;

  if ((*year == '\0' || gb_log_year_parse (year, &(guint32){ 0 }, &error)) && *zone != '\0')
    {
      G_GNUC_UNUSED g_autoptr (GTimeZone) parsed = gb_log_zone_parse (zone, &error);
    }
  gtk_label_set_text (form->fault, error != NULL ? error->message : "");
  adw_message_dialog_set_response_enabled (form->dialog, "accept", error == NULL);
}

static void
on_accepted (const Form *form)
{
  GbWorkspace *workspace = gb_window_get_workspace (form->window);
  g_autofree char *year = get_text (form->year);
  g_autofree char *zone = get_text (form->zone);
  g_autoptr (GError) error = NULL;
  guint32 number = 0;

  gb_log_year_parse (year, &number, NULL);
  if (!gb_loader_save_log_clock (gb_workspace_get_saved_work (workspace), number, zone, &error))
    {
      gb_tell_error (form->window, _ ("Could Not Set the Year and Zone"), error->message);
      return;
    }
  gb_naming_options_forget_log_clock ();
  gb_window_open (form->window, gb_trace_get_path (gb_workspace_get_trace (workspace)));
}

/* Takes @given. */
static GtkEditable *
add_entry (Form *form, GtkWidget *box, const char *title, char *given, const char *otherwise)
{
  GtkWidget *label = gb_ui_add (box, gb_ui_new_label (title, NULL));
  GtkWidget *entry =
    gb_ui_add (box, g_object_new (GTK_TYPE_ENTRY, "text", given != NULL ? given : "", "placeholder-text",
                                  otherwise, "activates-default", TRUE, NULL));

  gtk_label_set_use_underline (GTK_LABEL (label), TRUE);
  gtk_label_set_mnemonic_widget (GTK_LABEL (label), entry);
  gb_ui_set_name (entry, gtk_label_get_text (GTK_LABEL (label)));
  g_signal_connect_swapped (entry, "changed", G_CALLBACK (on_changed), form);
  g_free (given);
  return GTK_EDITABLE (entry);
}

static void
on_log_clock (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  const GbTrace *trace = gb_workspace_get_trace (gb_window_get_workspace (window));
  const GbLogFacts *facts = gb_trace_get_log_facts (trace);
  g_autofree char *year = g_strdup_printf ("%u", facts->year);
  GtkWidget *box = gb_ui_new_box (GTK_ORIENTATION_VERTICAL, 6, NULL);
  Form *form = g_new0 (Form, 1);

  form->window = window;
  form->dialog = ADW_MESSAGE_DIALOG (adw_message_dialog_new (
    window, _ ("Year and Zone of the Log"), _ ("The log does not say. What you leave empty is assumed.")));
  g_object_set_data_full (G_OBJECT (form->dialog), "form", form, g_free);
  if (facts->year != 0)
    form->year = add_entry (form, box, _ ("_Year of the first entry"),
                            g_strdup (gb_log_get_given_year (trace) != 0 ? year : NULL), year);
  if (facts->zone != NULL)
    form->zone = add_entry (form, box, _ ("Time _zone, such as +02:00, Europe/Berlin or local"),
                            g_strdup (gb_log_get_given_zone (trace)), gb_log_get_assumed_zone (trace));
  form->fault = GTK_LABEL (gb_ui_add (box, gb_ui_new_paragraph (NULL, "error")));
  adw_message_dialog_add_responses (form->dialog, "close", _ ("_Cancel"), "accept", _ ("_Apply"), NULL);
  adw_message_dialog_set_response_appearance (form->dialog, "accept", ADW_RESPONSE_SUGGESTED);
  adw_message_dialog_set_default_response (form->dialog, "accept");
  adw_message_dialog_set_extra_child (form->dialog, box);
  g_signal_connect_swapped (form->dialog, "response::accept", G_CALLBACK (on_accepted), form);
  gtk_window_set_destroy_with_parent (GTK_WINDOW (form->dialog), TRUE);
  gtk_window_present (GTK_WINDOW (form->dialog));
  gtk_widget_grab_focus (GTK_WIDGET (form->year != NULL ? form->year : form->zone));
}

void
gb_window_describe_log (GbWindow *self, const GbTrace *trace)
{
  const GbLogFacts *facts = gb_trace_get_log_facts (trace);
  g_autofree char *assumptions = gb_log_describe_assumptions (trace);
  const gboolean has_year = facts->year == 0 || gb_log_get_given_year (trace) != 0;
  const char *zone = gb_log_get_assumed_zone (trace);
  g_autofree char *label = zone == NULL ? g_strdup_printf (_ ("%u Assumed"), facts->year)
                           : has_year   ? g_strdup_printf (_ ("%s Assumed"), zone)
                                        : g_strdup_printf (_ ("%u and %s Assumed"), facts->year, zone);
  const gboolean can_set = facts->year != 0 || facts->zone != NULL;

  gb_ui_enable (G_ACTION_MAP (self), "log-clock", can_set);
  g_object_set (self->log_clock_button, "visible", can_set && assumptions != NULL, "tooltip-text",
                assumptions, NULL);
  gtk_label_set_text (GTK_LABEL (gtk_button_get_child (GTK_BUTTON (self->log_clock_button))), label);
}

void
gb_window_add_log_actions (GbWindow *self)
{
  static const GActionEntry entries[] = { { "log-clock", on_log_clock } };

  g_action_map_add_action_entries (G_ACTION_MAP (self), entries, G_N_ELEMENTS (entries), self);
  gb_ui_enable (G_ACTION_MAP (self), "log-clock", FALSE);
}
