#include "widgets/panes/gb-system-window.h"

#include <glib/gi18n.h>

#include "model/analysis/machine/gb-system.h"
#include "model/base/gb-job.h"
#include "model/base/gb-text.h"
#include "model/table/gb-format.h"
#include "widgets/controls/gb-details-view.h"
#include "widgets/controls/gb-dialogs.h"
#include "widgets/controls/gb-ui.h"

#define TRACE_KEY "gb-trace"
#define GUID_KEY "gb-guid"
#define MAX_ROWS 1000
#define VALUE_CHARACTERS 36

static char *
escape (const char *text)
{
  g_autoptr (GString) printable = g_string_new (NULL);

  gb_text_append_printable (printable, text);
  return g_markup_escape_text (printable->str, -1);
}

static AdwActionRow *
add_row (gpointer group, const char *title, const char *value)
{
  g_autofree char *markup = escape (title);
  g_autoptr (GString) printable = g_string_new (NULL);
  AdwActionRow *row = g_object_new (ADW_TYPE_ACTION_ROW, "title", markup, NULL);
  GtkWidget *label = gb_ui_new_paragraph (NULL, "dim-label");

  gb_text_append_printable (printable, value);
  g_object_set (label, "label", printable->str, "xalign", 1.0, "justify", GTK_JUSTIFY_RIGHT, "width-chars",
                (int) MIN (g_utf8_strlen (printable->str, -1) + 2, VALUE_CHARACTERS), "max-width-chars",
                VALUE_CHARACTERS, NULL);
  adw_action_row_add_suffix (row, label);
  adw_preferences_group_add (group, GTK_WIDGET (row));
  return row;
}

static gpointer
add_group (gpointer page, const char *title)
{
  AdwPreferencesGroup *group = g_object_new (ADW_TYPE_PREFERENCES_GROUP, "title", title, NULL);

  adw_preferences_page_add (page, group);
  return group;
}

static gpointer
add_page (AdwPreferencesWindow *window, const char *title, const char *icon)
{
  AdwPreferencesPage *page =
    g_object_new (ADW_TYPE_PREFERENCES_PAGE, "title", title, "icon-name", icon, NULL);

  adw_preferences_window_add (window, page);
  return page;
}

static void
show_schemas (AdwActionRow *row, AdwPreferencesWindow *window)
{
  g_autoptr (GArray) details = gb_system_describe_schemas (g_object_get_data (G_OBJECT (window), TRACE_KEY),
                                                           g_object_get_data (G_OBJECT (row), GUID_KEY));
  GtkWidget *box = gb_ui_new_box (GTK_ORIENTATION_VERTICAL, 0, "view");
  GtkWidget *title =
    g_object_new (GTK_TYPE_LABEL, "label", adw_preferences_row_get_title (ADW_PREFERENCES_ROW (row)),
                  "use-markup", TRUE, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, NULL);
  GtkWidget *back = gb_ui_new_button ("go-previous-symbolic", _ ("Back to the Providers"), NULL);

  gtk_widget_add_css_class (title, "title");
  adw_header_bar_pack_start (
    ADW_HEADER_BAR (gb_ui_add (box, g_object_new (ADW_TYPE_HEADER_BAR, "title-widget", title, NULL))), back);
  g_signal_connect_swapped (back, "clicked", G_CALLBACK (adw_preferences_window_close_subpage), window);
  gb_details_view_show (gb_ui_add (box, gb_details_view_new (260)), details, NULL);
  adw_preferences_window_present_subpage (window, box);
}

static void
add_providers (AdwPreferencesWindow *window, const GbTrace *trace)
{
  g_autoptr (GArray) providers = gb_system_list_providers (trace);
  gpointer group = providers->len > 0 ? add_group (add_page (window, _ ("Providers"), "view-list-symbolic"),
                                                   _ ("Events by Provider"))
                                      : NULL;

  for (guint i = 0; i < MIN (providers->len, MAX_ROWS); i++)
    {
      const GbProvider *provider = &g_array_index (providers, GbProvider, i);
      g_autofree char *count = gb_format_count (provider->count);
      g_autofree char *undecoded = gb_format_count (provider->n_without_schema);
      char guid[GB_GUID_TEXT_SIZE];
      g_autofree char *subtitle =
        g_strdup_printf (provider->n_without_schema > 0 ? _ ("%s · %s with no schema") : "%s",
                         gb_guid_format (&provider->guid, guid), undecoded);
      AdwActionRow *row = add_row (group, provider->name, count);

      g_object_set (row, "subtitle", subtitle, "activatable", TRUE, NULL);
      adw_action_row_add_suffix (row, gtk_image_new_from_icon_name ("go-next-symbolic"));
      g_object_set_data_full (G_OBJECT (row), GUID_KEY, g_memdup2 (&provider->guid, sizeof (GbGuid)), g_free);
      g_signal_connect (row, "activated", G_CALLBACK (show_schemas), window);
    }
}

static gpointer
describe (gpointer trace, GCancellable *cancellable, GError **error)
{
  return gb_system_describe (trace, error);
}

static void
on_described (gpointer parent, gpointer trace, gpointer result, const GError *error)
{
  g_autoptr (GArray) details = result;

  if (!gtk_widget_get_visible (GTK_WIDGET (parent)))
    return;
  if (details == NULL)
    {
      gb_tell_error (parent, _ ("Could Not Read the Configuration"), error->message);
      return;
    }

  AdwPreferencesWindow *window =
    g_object_new (ADW_TYPE_PREFERENCES_WINDOW, "title", _ ("System Configuration"), "transient-for", parent,
                  "modal", FALSE, "destroy-with-parent", TRUE, "can-navigate-back", TRUE, "default-width",
                  760, "default-height", 640, NULL);
  gpointer page = add_page (window, _ ("System"), "computer-symbolic");
  gpointer group = NULL;

  g_object_set_data_full (G_OBJECT (window), TRACE_KEY, gb_trace_ref (trace),
                          (GDestroyNotify) gb_trace_unref);
  for (guint i = 0; i < MIN (details->len, MAX_ROWS); i++)
    {
      const GbDetail *detail = &g_array_index (details, GbDetail, i);

      if (detail->kind == GB_DETAIL_HEADING)
        group = add_group (page, detail->text);
      else
        add_row (group, detail->label, detail->text);
    }
  add_providers (window, trace);
  gtk_window_present (GTK_WINDOW (window));
}

void
gb_system_window_present (GtkWindow *parent, GbTrace *trace)
{
  static const GbJobKind kind = { describe, on_described, (GDestroyNotify) gb_trace_unref };

  gb_job_start (NULL, &kind, parent, gb_trace_ref (trace));
}
