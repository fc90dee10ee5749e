#include "tests/support/gb-driver.h"

#include <gdk/x11/gdkx.h>

#include "app/demo/gb-demo.h"
#include "app/window/gb-application.h"
#include "app/window/gb-settings.h"
#include "widgets/graph/gb-graph-panel.h"
#include "widgets/panes/gb-functions-pane.h"
#include "widgets/table/gb-row.h"
#include "widgets/table/gb-table-view.h"

#define PATIENCE_US (30 * G_TIME_SPAN_SECOND)
#define REST_MS 60
#define LONG_DOUBLE_CLICK_MS 10000

static void
set_flag (gpointer flag)
{
  *(gboolean *) flag = TRUE;
}

void
gb_driver_rest (void)
{
  gboolean done = FALSE;

  gdk_display_sync (gdk_display_get_default ());
  g_timeout_add_once (REST_MS, set_flag, &done);
  while (!done)
    g_main_context_iteration (NULL, TRUE);
  for (int i = 0; i < 100 && g_main_context_pending (NULL); i++)
    g_main_context_iteration (NULL, FALSE);
}

static void
rest_before (gint64 deadline_us, const char *wanted, const char *seen)
{
  if (g_get_monotonic_time () > deadline_us)
    g_error ("the window never showed “%s”\n%s", wanted, seen);
  gb_driver_rest ();
}

static void
on_exited (GObject *process, GAsyncResult *result, gpointer done)
{
  g_assert_true (g_subprocess_wait_check_finish (G_SUBPROCESS (process), result, NULL));
  set_flag (done);
}

/* With its descriptors inherited, GLib need not fork this large process. */
static void
run_xdotool (const char *const *argv)
{
  g_autoptr (GSubprocess) process = g_subprocess_newv (argv, G_SUBPROCESS_FLAGS_INHERIT_FDS, NULL);
  gboolean done = FALSE;

  g_assert_nonnull (process);
  g_subprocess_wait_check_async (process, NULL, on_exited, &done);
  while (!done)
    g_main_context_iteration (NULL, TRUE);
  gb_driver_rest ();
}

void
gb_driver_send (const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);

  g_autofree char *command = g_strdup_vprintf (format, arguments);
  g_autofree char *line = g_strconcat ("xdotool ", command, NULL);
  g_auto (GStrv) argv = g_strsplit (line, " ", -1);

  va_end (arguments);
  run_xdotool ((const char *const *) argv);
}

static void
set_double_click_time (int time_ms)
{
  g_object_set (gtk_settings_get_default (), "gtk-double-click-time", time_ms, NULL);
}

/* The pointer always moves just before a click, so that GTK looks for what is under it now. */
void
gb_driver_click (GbPoint point)
{
  gb_driver_send ("mousemove %d %d", point.x + 1, point.y);
  gb_driver_send ("mousemove %d %d click 1", point.x, point.y);
}

void
gb_driver_double_click (GbPoint point)
{
  set_double_click_time (LONG_DOUBLE_CLICK_MS);
  gb_driver_send ("mousemove %d %d click --repeat 2 --delay 10 1", point.x, point.y);
  set_double_click_time (1);
}

void
gb_driver_drag (GbPoint from, GbPoint to)
{
  gb_driver_send ("mousemove %d %d", from.x, from.y);
  gb_driver_send ("mousedown 1");
  for (int step = 1; step <= 4; step++)
    gb_driver_send ("mousemove %d %d", from.x + (to.x - from.x) * step / 4,
                    from.y + (to.y - from.y) * step / 4);
  gb_driver_send ("mouseup 1");
}

static Window
get_xid (gpointer widget)
{
  return gdk_x11_surface_get_xid (gtk_native_get_surface (gtk_widget_get_native (widget)));
}

void
gb_driver_focus (gpointer widget)
{
  GtkWindow *window = GTK_WINDOW (gtk_widget_get_root (widget));

  for (gint64 deadline_us = g_get_monotonic_time () + PATIENCE_US; !gtk_window_is_active (window);)
    {
      rest_before (deadline_us, "an active window", "");
      gb_driver_send ("windowfocus %lu", get_xid (window));
    }
}

typedef gboolean (*Fits) (GtkWidget *widget, gconstpointer wanted);

static GtkWidget *
search (GtkWidget *widget, Fits fits, gconstpointer wanted)
{
  GtkWidget *found =
    gtk_widget_get_mapped (widget) && gtk_widget_get_width (widget) > 0 && fits (widget, wanted) ? widget
                                                                                                 : NULL;

  for (GtkWidget *child = gtk_widget_get_first_child (widget); found == NULL && child != NULL;
       child = gtk_widget_get_next_sibling (child))
    found = search (child, fits, wanted);
  return found;
}

/* The newest window first, as it is on top. */
static GtkWidget *
search_windows (Fits fits, gconstpointer wanted)
{
  GtkWidget *found = NULL;

  for (guint i = g_list_model_get_n_items (gtk_window_get_toplevels ()); found == NULL && i-- > 0;)
    {
      g_autoptr (GtkWidget) window = g_list_model_get_item (gtk_window_get_toplevels (), i);

      found = search (window, fits, wanted);
    }
  return found;
}

static GtkWidget *
await (Fits fits, gconstpointer wanted, const char *name)
{
  const gint64 deadline_us = g_get_monotonic_time () + PATIENCE_US;
  GtkWidget *found;

  while ((found = search_windows (fits, wanted)) == NULL)
    rest_before (deadline_us, name, "");
  return found;
}

static gboolean
has_type (GtkWidget *widget, gconstpointer type)
{
  return G_TYPE_CHECK_INSTANCE_TYPE (widget, *(const GType *) type);
}

static gboolean
has_text (GtkWidget *widget, gconstpointer text)
{
  return g_strcmp0 (gtk_widget_get_tooltip_text (widget), text) == 0 ||
         (GTK_IS_LABEL (widget) && g_str_equal (gtk_label_get_text (GTK_LABEL (widget)), text));
}

static gboolean
is_table_row (GtkWidget *widget, gconstpointer start)
{
  return GB_IS_ROW (widget) && gb_row_get_text (GB_ROW (widget)) != NULL &&
         gtk_widget_get_ancestor (widget, GB_TYPE_TABLE_VIEW) != NULL &&
         g_str_has_prefix (gb_row_get_text (GB_ROW (widget)), start);
}

gpointer
gb_driver_find_type (GType type)
{
  return await (has_type, &type, g_type_name (type));
}

GtkWidget *
gb_driver_find (const char *text)
{
  return await (has_text, text, text);
}

static gboolean
is_being_pressed (GtkWidget *widget, gconstpointer unused)
{
  return gtk_widget_has_css_class (widget, "keyboard-activating");
}

/* A button that Enter activates looks pressed for a moment before it acts. */
static void
press_enter (void)
{
  const gint64 deadline_us = g_get_monotonic_time () + PATIENCE_US;

  gb_driver_send ("key Return");
  while (search_windows (is_being_pressed, NULL) != NULL)
    rest_before (deadline_us, "a released button", "");
}

void
gb_driver_type (const char *text)
{
  g_autofree char *line = g_strndup (text, strcspn (text, "\n"));

  run_xdotool ((const char *[]){ "xdotool", "type", "--delay", "0", "--", line, NULL });
  if (g_str_has_suffix (text, "\n"))
    press_enter ();
}

void
gb_driver_choose_file (const char *path)
{
  g_autoptr (GtkWidget) chooser = g_object_ref (gb_driver_find_type (GTK_TYPE_FILE_CHOOSER_WIDGET));

  gb_driver_focus (chooser);
  gb_driver_send ("key ctrl+l ctrl+a");
  gb_driver_type (path);
  /* It ignores Enter until it has read the folder. */
  for (gint64 deadline_us = g_get_monotonic_time () + PATIENCE_US; gtk_widget_get_mapped (chooser);)
    {
      rest_before (deadline_us, "that it took the file", "");
      if (gtk_widget_get_mapped (chooser))
        press_enter ();
    }
}

static void
run_without_leak_check (void)
{
  g_autofree char *path = g_strconcat (g_test_get_path (), "/subprocess", NULL);

  g_setenv ("LSAN_OPTIONS", "detect_leaks=0", TRUE);
  g_test_trap_subprocess (path, 0, G_TEST_SUBPROCESS_INHERIT_STDERR);
  g_test_trap_assert_passed ();
}

void
gb_driver_add_chooser_test (const char *path, GTestFunc func)
{
  g_autofree char *own = g_strconcat (path, "/subprocess", NULL);

  gb_test_add (own, func);
  gb_test_add (path, run_without_leak_check);
}

static GbPoint
to_screen (gpointer widget, double x, double y)
{
  GtkNative *native = gtk_widget_get_native (widget);
  Display *display = gdk_x11_display_get_xdisplay (gdk_display_get_default ());
  double shift[2];
  GbPoint point;
  Window child;

  gtk_widget_translate_coordinates (widget, GTK_WIDGET (native), x, y, &x, &y);
  gtk_native_get_surface_transform (native, &shift[0], &shift[1]);
  XTranslateCoordinates (display, get_xid (widget), DefaultRootWindow (display), (int) (x + shift[0]),
                         (int) (y + shift[1]), &point.x, &point.y, &child);
  return point;
}

static gboolean
count_frame (GtkWidget *widget, GdkFrameClock *clock, gpointer n_left)
{
  return --*(int *) n_left > 0;
}

GbPoint
gb_driver_locate (gpointer widget, double x, double y)
{
  int n_left = 2;

  /* A layout that is due has happened by the second frame. */
  gtk_widget_add_tick_callback (widget, count_frame, &n_left, NULL);
  for (gint64 deadline_us = g_get_monotonic_time () + PATIENCE_US; g_atomic_int_get (&n_left) > 0;)
    rest_before (deadline_us, "a frame", "");
  return to_screen (widget, x * gtk_widget_get_width (widget), y * gtk_widget_get_height (widget));
}

GdkTexture *
gb_driver_photograph (gpointer widget, float margin)
{
  GtkNative *native = gtk_widget_get_native (widget);
  g_autoptr (GdkPaintable) paintable = gtk_widget_paintable_new (GTK_WIDGET (native));
  GtkSnapshot *snapshot = gtk_snapshot_new ();
  graphene_rect_t bounds;

  gb_driver_locate (widget, 0, 0);
  gdk_paintable_snapshot (paintable, snapshot, gdk_paintable_get_intrinsic_width (paintable),
                          gdk_paintable_get_intrinsic_height (paintable));

  g_autoptr (GskRenderNode) node = gtk_snapshot_free_to_node (snapshot);

  g_assert_true (gtk_widget_compute_bounds (widget, GTK_WIDGET (native), &bounds));
  graphene_rect_inset (&bounds, -margin, -margin);
  return gsk_renderer_render_texture (gtk_native_get_renderer (native), node, &bounds);
}

static GbPoint
locate_place (const char *column, GbBar bar, double x)
{
  GbTableView *table = gb_driver_find_type (GB_TYPE_TABLE_VIEW);
  const GbColumns *columns = gb_table_view_get_columns (table);

  for (guint i = 0; i < gb_columns_count (columns); i++)
    {
      const GbColumnPlace *place = gb_columns_get (columns, i);

      if (place->slot.is_bar
            ? place->slot.index == bar
            : g_strcmp0 (columns->plan->layout.fields[place->field].column->name, column) == 0)
        return to_screen (table, place->x + x * place->width, 12);
    }
  g_error ("no such header");
}

GbPoint
gb_driver_locate_header (const char *column, double x)
{
  return locate_place (column, GB_N_BARS, x);
}

GbPoint
gb_driver_locate_bar (GbBar bar)
{
  return locate_place (NULL, bar, 0.5);
}

GbPoint
gb_driver_locate_row (const char *start, int x)
{
  return to_screen (await (is_table_row, start, start), x, 8);
}

static gboolean
list_row (GtkWidget *widget, gconstpointer rows)
{
  if (GB_IS_ROW (widget) && gb_row_get_text (GB_ROW (widget)) != NULL)
    g_string_append_printf ((GString *) rows, "%s\n", gb_row_get_text (GB_ROW (widget)));
  return FALSE;
}

void
gb_driver_expect_rows (const char *text)
{
  gb_driver_expect_rows_in (GB_TYPE_TABLE_VIEW, text);
}

void
gb_driver_expect_rows_in (GType table, const char *text)
{
  g_autoptr (GString) rows = g_string_new (NULL);

  for (gint64 deadline_us = g_get_monotonic_time () + PATIENCE_US; strstr (rows->str, text) == NULL;)
    {
      rest_before (deadline_us, text, rows->str);
      search (gb_driver_find_type (table), list_row, g_string_assign (rows, "^"));
    }
  gb_driver_rest ();
}

const GbFunctionView *
gb_driver_expect_function (const char *name)
{
  for (gint64 deadline_us = g_get_monotonic_time () + PATIENCE_US;;)
    {
      GbFunctionList *list = gb_functions_pane_get_list (gb_driver_find_type (GB_TYPE_FUNCTIONS_PANE));
      const GbFunctionView *view = gb_function_list_get_view (list);
      const char *shown = view != NULL && view->chosen.itself.name != NULL ? view->chosen.itself.name : "";

      if (!gb_function_list_is_busy (list) && g_str_equal (shown, name))
        return view;
      rest_before (deadline_us, name, shown);
    }
}

GbGraph *
gb_driver_get_graph (GbWindow *window)
{
  GbGraph *graph = gb_graph_panel_get_graph (GB_GRAPH_PANEL (
    gtk_widget_get_ancestor (gtk_window_get_focus (GTK_WINDOW (window)), GB_TYPE_GRAPH_PANEL)));

  gb_fixture_settle (graph);
  gb_driver_rest ();
  return graph;
}

GbWindow *
gb_driver_start (const char *path, GPtrArray *profiles)
{
  static AdwApplication *application;

  if (application == NULL)
    {
      application = gb_application_new ();
      g_assert_true (g_application_register (G_APPLICATION (application), NULL, NULL));
      g_object_set (gtk_settings_get_default (), "gtk-enable-animations", FALSE, "gtk-cursor-blink", FALSE,
                    NULL);
      /* So that two clicks in a row never make a double click. */
      set_double_click_time (1);
    }

  /* Most tests start from closed rows. One that wants the hot path says so in the settings. */
  g_autoptr (GKeyFile) settings = gb_settings_load ();

  if (!g_key_file_has_key (settings, "Window", "open-at-hot-path", NULL))
    {
      g_key_file_set_boolean (settings, "Window", "open-at-hot-path", FALSE);
      gb_settings_save (settings);
    }

  GbWindow *window = gb_window_new (GTK_APPLICATION (application), profiles);

  if (path != NULL)
    gb_window_open (window, path);
  gtk_window_present (GTK_WINDOW (window));
  gb_driver_focus (gb_driver_find_type (GB_TYPE_WINDOW));
  return window;
}

void
gb_driver_close (GbWindow *window)
{
  g_object_add_weak_pointer (G_OBJECT (window), (gpointer *) &window);
  gb_driver_focus (window);
  gb_driver_send ("key ctrl+q");
  for (gint64 deadline_us = g_get_monotonic_time () + PATIENCE_US; g_atomic_pointer_get (&window) != NULL;)
    rest_before (deadline_us, "that it closed", "");
}

GbWindow *
gb_driver_start_demo (void)
{
  g_autofree char *path = gb_test_path ("demo.etl");

  g_assert_true (gb_demo_write (path, NULL));

  GbWindow *window = gb_driver_start (path, NULL);

  gb_driver_expect_rows ("Total; Count 24,000");
  return window;
}
