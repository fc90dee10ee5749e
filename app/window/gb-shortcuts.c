#include "app/window/gb-shortcuts.h"

typedef struct
{
  const char *title;
  const char *keys;      /* as they are shown; with none, the entry starts a group */
  const char *action;    /* NULL for a key that a widget handles itself */
  const char *more_keys; /* the same on other keyboards */
} Shortcut;

/* Where WPA has a shortcut for something, it is the same here. */
static const Shortcut shortcuts[] = {
  { N_ ("Table") },
  { N_ ("Open a row, or go to its heaviest child"), "Right" },
  { N_ ("Close a row, or go to its parent"), "Left" },
  { N_ ("Open everything below"), "asterisk" },
  { N_ ("Close all rows"), "<Control><Shift>c", "graph.collapse-all" },
  { N_ ("Chart the selected rows, or stop"), "period" },
  { N_ ("Select all"), "<Control>a", "graph.select-all" },
  { N_ ("Copy rows"), "<Control>c", "graph.copy" },
  { N_ ("Move the focused header"), "<Control>Left <Control>Right" },
  { N_ ("Resize the focused header"), "<Shift>Left <Shift>Right" },

  { N_ ("Find and Filter") },
  { N_ ("Find"), "<Control>f", "graph.find" },
  { N_ ("Next match"), "F3", "graph.find-again(true)" },
  { N_ ("Previous match"), "<Shift>F3", "graph.find-again(false)" },
  { N_ ("Filter by a query"), "<Control><Shift>f", "graph.filter" },
  { N_ ("Filter to the selection"), "<Control>i", "graph.filter-selection(true)" },
  { N_ ("Filter out the selection"), "<Control><Shift>i", "graph.filter-selection(false)" },
  { N_ ("Focus the tab on the process"), "<Alt>f", "graph.scope-process" },
  { N_ ("Focus the tab on the thread"), "<Alt>t", "graph.scope-thread" },
  { N_ ("Stop focusing the tab"), "<Alt>u", "graph.end-scope" },
  { N_ ("Undo"), "<Control>z", "win.undo" },
  { N_ ("Redo"), "<Control><Shift>z", "win.redo", "<Control>y" },

  { N_ ("Time") },
  { N_ ("Zoom to the selection"), "<Control>period", "tab.zoom-to-selection" },
  { N_ ("Zoom to it in a new tab"), "<Control><Shift>period", "tab.zoom-in-new-tab",
    "<Control>greater <Control>colon" },
  { N_ ("Zoom in"), "<Control>plus", "tab.zoom-in", "<Control>equal <Control>KP_Add" },
  { N_ ("Zoom out"), "<Control>minus", "tab.zoom-out", "<Control>KP_Subtract" },
  { N_ ("Unzoom"), "<Control><Shift>minus", "tab.unzoom", "<Control>underscore <Control>0" },
  { N_ ("Pan left"), "<Alt><Shift>Left", "tab.pan(-1)" },
  { N_ ("Pan right"), "<Alt><Shift>Right", "tab.pan(1)" },
  { N_ ("Previous zoom, or back from an answer"), "<Alt>Left", "tab.back" },
  { N_ ("Next zoom"), "<Alt>Right", "tab.forward" },
  { N_ ("Type a range"), "<Control>r", "tab.type-range" },
  { N_ ("Select time in a chart"), "<Shift>Left <Shift>Right" },
  { N_ ("Year and zone of a text log"), "<Alt>y", "win.log-clock" },
  { N_ ("Clear the selection"), "Escape", "tab.clear-selection" },
  { N_ ("Highlight the selection"), "<Control>m", "tab.highlight" },
  { N_ ("Clear the highlight"), "<Control><Shift>m", "tab.clear-highlight" },

  { N_ ("Stacks") },
  { N_ ("Show or hide the flame graph"), "<Control><Shift>j", "graph.toggle-flame" },
  { N_ ("Go to another frame of the flame graph"), "Up Down Left Right" },
  { N_ ("Zoom into the frame"), "Return" },
  { N_ ("Zoom back"), "Escape" },
  { N_ ("Show all frames"), "Home" },
  { N_ ("Callers of the function"), "<Alt>Up", "graph.walk-function(true)" },
  { N_ ("Callees of the function"), "<Alt>Down", "graph.walk-function(false)" },
  { N_ ("Callers of its module"), "<Alt><Shift>Up", "graph.walk-module(true)" },
  { N_ ("Callees of its module"), "<Alt><Shift>Down", "graph.walk-module(false)" },
  { N_ ("Invert the stacks, or stop"), "<Alt>End", "graph.invert" },
  { N_ ("Show whole stacks"), "<Alt>Home", "graph.whole-stacks" },

  { N_ ("Fold the system’s code, or stop"), "<Alt>minus", "graph.fold-system" },
  { N_ ("Merge the function into its caller"), "<Alt>m", "graph.fold-frame::merge" },
  { N_ ("Collapse its module"), "<Alt>c", "graph.fold-frame::collapse" },
  { N_ ("Drop its stacks"), "<Alt>x", "graph.fold-frame::drop" },

  { N_ ("Functions and Source") },
  { N_ ("Go to the Functions pane"), "<Control><Shift>e", "win.focus-functions" },
  { N_ ("Show the function there"), "<Control><Shift>u", "graph.show-function" },
  { N_ ("Sort by the own or the inclusive amount"), "Left Right" },
  { N_ ("Show its source"), "F12", "graph.show-source" },
  { N_ ("Next or previous line with an amount"), "n p" },
  { N_ ("Into an inlined call, or along a jump"), "Return" },
  { N_ ("Out of the inlined call"), "BackSpace" },
  { N_ ("Source or disassembly"), "d" },
  { N_ ("The function’s next source file"), "f" },

  { N_ ("Thread Timeline") },
  { N_ ("Zoom in or out"), "w s" },
  { N_ ("Pan"), "a d" },
  { N_ ("Follow the wait to the thread that ended it"), "f" },
  { N_ ("Go back from there"), "b" },
  { N_ ("Open or close the track"), "space" },
  { N_ ("Pin or unpin it"), "p" },
  { N_ ("Hide it"), "h" },

  { N_ ("Waits") },
  { N_ ("Why was this waiting?"), "<Control>d", "tab.why" },
  { N_ ("Go to the readying thread"), "<Control>b", "graph.waker" },
  { N_ ("Show the sampled stacks"), "<Control>u", "graph.samples" },
  { N_ ("Hide or show idle waits"), "<Control><Shift>h", "graph.quick-filter" },
  { N_ ("Go to another lane"), "Up Down" },
  { N_ ("Select the bar at the cursor"), "Return" },
  { N_ ("Graph") },
  { N_ ("Presets"), "<Control>p", "graph.presets" },
  { N_ ("Save the preset"), "<Control>s", "graph.save-preset" },
  { N_ ("View Editor"), "<Control>e", "graph.edit-view" },
  { N_ ("Go to the table"), "<Control>t", "graph.focus-table" },
  { N_ ("Go to the headers"), "<Control>h", "graph.focus-header" },
  { N_ ("Go to the legend"), "<Control>l", "graph.focus-legend" },
  { N_ ("Go to the chart"), "<Control>j", "graph.focus-chart" },
  { N_ ("Graph and table"), "<Control><Shift>b", "graph.display(0)" },
  { N_ ("Graph only"), "<Control><Shift>g", "graph.display(1)" },
  { N_ ("Table only"), "<Control><Shift>t", "graph.display(2)" },
  { N_ ("Minimize or restore"), "<Shift>F11", "graph.minimize" },
  { N_ ("Maximize or restore"), "F11", "graph.maximize" },

  { N_ ("Tabs") },
  { N_ ("New tab"), "<Control>n", "win.new-tab" },
  { N_ ("Duplicate"), "<Control>k", "win.duplicate-tab" },
  { N_ ("Compare with another trace"), "<Control><Shift>d", "win.compare-traces" },
  { N_ ("Compare two ranges"), "<Control><Shift>r", "win.compare-ranges" },
  { N_ ("Rename"), "F2", "win.rename-tab" },
  { N_ ("Back to the last tab"), "BackSpace", "win.previous-tab" },
  { N_ ("Close"), "<Control>w", "win.close-tab" },
  { N_ ("Close all"), "<Control><Shift>w", "win.close-all-tabs" },

  { N_ ("Keep and Share") },
  { N_ ("Add a bookmark"), "<Alt>b", "win.add-bookmark" },
  { N_ ("Go to the Bookmarks"), "<Alt><Shift>b", "win.focus-bookmarks" },
  { N_ ("Save as a package"), "<Control><Shift>s", "win.save-package" },

  { N_ ("General") },
  { N_ ("Command palette"), "<Control><Shift>p", "win.palette" },
  { N_ ("Open a trace"), "<Control>o", "win.open" },
  { N_ ("Open it in a new window"), "<Control><Shift>o", "win.open-in-new-window" },
  { N_ ("Add a file to the timeline"), "<Alt>a", "win.add-file" },
  { N_ ("Shift or remove its files"), "<Alt><Shift>a", "win.edit-files" },
  { N_ ("Match an event with one of another file"), "<Alt>e", "win.match-event" },
  { N_ ("Undo the last move of a file"), "<Alt><Shift>e", "win.undo-move" },
  { N_ ("Record a trace"), "F9", "win.record" },
  { N_ ("List the traces of a folder"), "<Control><Alt>o", "win.list-folder" },
  { N_ ("Load symbols"), "<Control><Shift>l", "win.load-symbols" },
  { N_ ("Go to the Graph Explorer"), "<Control>g", "win.focus-explorer" },
  { N_ ("Expand the Graph Explorer"), "<Control>asterisk", "win.expand-explorer", "<Control>KP_Multiply" },
  { N_ ("Go to the Issues"), "<Control><Shift>y", "win.focus-issues" },
  { N_ ("Go to the SQL Console"), "<Control><Shift>k", "win.focus-sql" },
  { N_ ("Run its query"), "<Control>Return" },
  { N_ ("Help on the graph"), "F1", "win.help" },
  { N_ ("Keyboard shortcuts"), "<Control>question", "win.shortcuts" },
  { N_ ("Quit"), "<Control>q", "app.quit" },
};

static gboolean
activate (GtkWidget *window, GVariant *detailed_action, gpointer get_target)
{
  g_autofree char *name = NULL;
  g_autoptr (GVariant) target = NULL;

  return g_action_parse_detailed_name (g_variant_get_string (detailed_action, NULL), &name, &target, NULL) &&
         gtk_widget_activate_action_variant (((GbTargetFunc) get_target) (window), name, target);
}

void
gb_shortcuts_install (GtkWidget *window, GbTargetFunc get_target)
{
  GtkEventController *controller = gtk_shortcut_controller_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (shortcuts); i++)
    {
      g_autofree char *all_keys = g_strjoin (" ", shortcuts[i].keys, shortcuts[i].more_keys, NULL);
      g_auto (GStrv) keys = g_strsplit (all_keys, " ", -1);

      for (guint key = 0; shortcuts[i].action != NULL && keys[key] != NULL; key++)
        gtk_shortcut_controller_add_shortcut (
          GTK_SHORTCUT_CONTROLLER (controller),
          gtk_shortcut_new_with_arguments (gtk_shortcut_trigger_parse_string (keys[key]),
                                           gtk_callback_action_new (activate, (gpointer) get_target, NULL),
                                           "s", shortcuts[i].action));
    }
  gtk_widget_add_controller (window, controller);
}

void
gb_shortcuts_add_to_palette (GbPalette *palette)
{
  const char *group = NULL;

  for (const Shortcut *shortcut = shortcuts; shortcut < shortcuts + G_N_ELEMENTS (shortcuts); shortcut++)
    {
      g_autofree char *name = NULL;
      g_autoptr (GVariant) parameter = NULL;

      if (shortcut->keys == NULL)
        group = _ (shortcut->title);
      else if (shortcut->action != NULL &&
               g_action_parse_detailed_name (shortcut->action, &name, &parameter, NULL))
        gb_palette_add (palette, &(GbCommand){ _ (shortcut->title), group, shortcut->keys, name, parameter });
    }
}

static GtkWidget *
make_row (const Shortcut *shortcut)
{
  GtkWidget *row = g_object_new (ADW_TYPE_ACTION_ROW, "title", _ (shortcut->title), NULL);
  GtkWidget *keys = gtk_shortcut_label_new (shortcut->keys);

  gtk_widget_set_valign (keys, GTK_ALIGN_CENTER);
  adw_action_row_add_suffix (ADW_ACTION_ROW (row), keys);
  return row;
}

/* Not a GtkShortcutsWindow, which in GTK 4.8 shuffles its groups and outgrows a small screen. */
void
gb_shortcuts_show (GtkWindow *parent)
{
  AdwPreferencesWindow *window =
    g_object_new (ADW_TYPE_PREFERENCES_WINDOW, "title", _ ("Keyboard Shortcuts"), "transient-for", parent,
                  "modal", TRUE, "destroy-with-parent", TRUE, NULL);
  AdwPreferencesPage *page =
    g_object_new (ADW_TYPE_PREFERENCES_PAGE, "title", _ ("Keyboard Shortcuts"), NULL);
  AdwPreferencesGroup *group = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (shortcuts); i++)
    if (shortcuts[i].keys == NULL)
      {
        group = g_object_new (ADW_TYPE_PREFERENCES_GROUP, "title", _ (shortcuts[i].title), NULL);
        adw_preferences_page_add (page, group);
      }
    else
      adw_preferences_group_add (group, make_row (&shortcuts[i]));
  adw_preferences_window_add (window, page);
  gtk_window_present (GTK_WINDOW (window));
}
