/* Opens each pane, menu and dialog, and asks over AT-SPI what it is called. */
#include "model/profile/gb-rules.h"
#include "tests/accessibility/gb-screen-reader.h"
#include "tests/support/gb-driver.h"

#define MOST_ATTEMPTS 60

static gboolean
needs_name (const GbAccessible *accessible)
{
  static const char *const roles[] = { "button", "checkbox",   "column header", "combo box",    "dialog",
                                       "link",   "list item",  "menu item",     "progress bar", "radio",
                                       "row",    "search box", "slider",        "spin button",  "switch",
                                       "tab",    "text box",   "tree grid",     "window",       NULL };

  return accessible->takes_focus || g_strv_contains (roles, accessible->role);
}

static gboolean
has_dialog (void)
{
  g_autoptr (GList) all = gtk_window_list_toplevels ();

  for (const GList *window = all; window != NULL; window = window->next)
    if (gtk_window_get_transient_for (window->data) != NULL && gtk_widget_get_mapped (window->data))
      return TRUE;
  return FALSE;
}

/* @landmark is part of a name, and shows that the walk met what was opened. */
static void
check_names (const char *landmark)
{
  for (guint attempt = 0;; attempt++)
    {
      gb_driver_rest ();

      g_autoptr (GPtrArray) all = has_dialog () ? gb_screen_reader_walk_dialogs () : gb_screen_reader_walk ();
      g_autoptr (GString) nameless = g_string_new (NULL);
      gboolean is_open = FALSE;

      for (guint i = 0; i < all->len; i++)
        {
          const GbAccessible *accessible = all->pdata[i];

          is_open |= strstr (accessible->name, landmark) != NULL;
          if (needs_name (accessible) && !accessible->has_name)
            g_string_append_printf (nameless, "%s: %s > %s\n", accessible->role, accessible->path,
                                    accessible->name);
        }
      if (!is_open && attempt < MOST_ATTEMPTS)
        continue;
      if (!is_open)
        g_error ("“%s” is not there", landmark);
      if (nameless->len > 0)
        g_test_fail_printf ("beside “%s”, something has no name", landmark);
      g_printerr ("%s", nameless->str);
      return;
    }
}

static void
close_dialogs (GbWindow *window)
{
  g_autoptr (GList) all = gtk_window_list_toplevels ();

  for (const GList *other = all; other != NULL; other = other->next)
    if (gtk_window_get_transient_for (other->data) == GTK_WINDOW (window))
      gtk_window_close (other->data);
  gb_driver_focus (window);
}

static void
activate (GbWindow *window, const char *detailed_action)
{
  g_autofree char *name = NULL;
  g_autoptr (GVariant) target = NULL;

  g_assert_true (g_action_parse_detailed_name (detailed_action, &name, &target, NULL));
  g_assert_true (
    gtk_widget_activate_action_variant (gtk_window_get_focus (GTK_WINDOW (window)), name, target));
}

static void
check_dialog (GbWindow *window, const char *action, const char *landmark)
{
  activate (window, action);
  check_names (landmark);
  close_dialogs (window);
}

static void
check_popup (const char *keys, const char *landmark)
{
  gb_driver_send ("key %s", keys);
  check_names (landmark);
  gb_driver_send ("key Escape");
}

static void
test_welcome (void)
{
  gb_driver_close (gb_driver_start_demo ());

  GbWindow *window = gb_driver_start (NULL, NULL);

  check_names ("Try the Demo");
  check_popup ("F10", "Keyboard Shortcuts");
  gb_driver_send ("key F9");
  check_names ("When to Stop");
  gtk_window_close (GTK_WINDOW (gtk_widget_get_root (gb_driver_find ("When to Stop"))));
  gb_driver_close (window);
}

static void
test_graphs (void)
{
  GbWindow *window = gb_driver_start_demo ();

  check_names ("Scanner.exe (2916); Count ");
  check_popup ("ctrl+f", "Keep Only Matches");
  gb_driver_send ("key ctrl+shift+f");
  gb_driver_type ("[CPU]:<3\n");
  check_popup ("ctrl+shift+f bracketleft", "[CPU]:<3");
  check_popup ("ctrl+r", "From");
  check_popup ("ctrl+p", "By CPU");
  check_popup ("ctrl+t Down Menu", "Keep Only Selected Rows");
  check_popup ("ctrl+h Menu", "Hide");
  check_popup ("alt+p", "Save Startup Profile");
  check_popup ("alt+r", "SIMULATED-PC");
  check_popup ("alt+r", "Save as Package");
  check_popup ("ctrl+shift+p", "Command");
  gb_driver_send ("key ctrl+t Down ctrl+shift+j");
  check_names ("Flame");
  gb_driver_send ("key alt+End ctrl+t ctrl+d");
  check_names ("Waiting: ");
  gb_driver_close (window);
}

static void
test_panes (void)
{
  GbWindow *window = gb_driver_start_demo ();

  gb_driver_send ("key Down ctrl+asterisk");
  activate (window, "win.show-details");
  activate (window, "win.show-console");
  activate (window, "win.show-bookmarks");
  check_names ("Diagnostic Console");
  gb_driver_send ("key ctrl+shift+k");
  check_names ("SQL Console");
  gb_driver_close (window);
}

static void
test_dialogs (void)
{
  GbWindow *window = gb_driver_start_demo ();

  check_dialog (window, "graph.edit-view", "Gold bar");
  check_dialog (window, "win.rename-tab", "Name");
  check_dialog (window, "win.reset-tabs", "Reset the Tabs?");
  check_dialog (window, "win.add-bookmark", "Note");
  check_dialog (window, "win.save-package", "The package holds");
  check_dialog (window, "win.health", "Trace Health");
  check_dialog (window, "win.system", "SIMULATED-PC");
  check_dialog (window, "win.schemas", "Manifest");
  check_dialog (window, "win.configure-symbols::symbols", "Places");
  check_dialog (window, "win.configure-symbols::tags", "Stack Tags");
  check_dialog (window, "win.show-symbols", "scanengine.dll");
  check_dialog (window, "win.shortcuts", "Close all rows");
  check_dialog (window, "app.about", "Goldbar developers");
  check_names ("Scanner.exe (2916); Count ");
  gb_driver_close (window);
}

static void
test_rules (void)
{
  GbWindow *window = gb_driver_start_demo ();
  GbGraph *graph = gb_driver_get_graph (window);
  GbPreset *preset = gb_graph_begin_edit (graph);

  for (GbRuleKind kind = 0; kind < GB_N_RULE_KINDS; kind++)
    gb_preset_add_rule (preset, kind, "#FF00FF00");
  gb_graph_end_edit (graph, preset);
  activate (window, "graph.edit-view");
  gb_driver_focus (gb_driver_find ("Filter and Chart"));
  gb_driver_click_on ("Filter and Chart");
  check_names ("Least value");
  gb_driver_click_on ("Rules");
  check_names ("Color of the Highlight");
  gb_driver_send ("key Escape");
  gb_driver_close (window);
}

static void
test_cursor_is_announced (void)
{
  GbWindow *window = gb_driver_start_demo ();

  /* GTK sends events only for what a screen reader has met. */
  check_names ("Scanner.exe (2916); Count ");
  gb_screen_reader_listen ();
  gb_driver_send ("key Home");
  gb_screen_reader_expect ("; % Weight 5.80; collapsed\n");
  gb_driver_send ("key Right");
  gb_screen_reader_expect ("; % Weight 5.80; expanded\n");
  gb_driver_send ("key ctrl+l End");
  gb_screen_reader_expect ("; collapsed; charted\n");
  gb_driver_send ("key ctrl+j ctrl+Right ctrl+Right ctrl+Right ctrl+Right");
  gb_screen_reader_expect ("; Scanner.exe (2916) 2");
  gb_driver_send ("key ctrl+h Right");
  gb_screen_reader_expect ("Stack\n");
  gb_driver_close (window);
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/names/welcome", test_welcome);
  gb_test_add ("/names/graphs", test_graphs);
  gb_test_add ("/names/panes", test_panes);
  gb_test_add ("/names/dialogs", test_dialogs);
  gb_test_add ("/names/rules", test_rules);
  gb_test_add ("/names/cursor-is-announced", test_cursor_is_announced);
  return gb_test_run ();
}
