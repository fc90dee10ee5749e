#include "app/window/gb-folder-page.h"

#include "app/cli/report/gb-overview.h"
#include "app/window/gb-folder-row.h"
#include "app/window/gb-overview-list.h"
#include "model/base/gb-job.h"

#define UPDATE_INTERVAL_MS 150
#define MOST_OVERVIEW_ROWS 100000
#define MOST_COMPUTER_LETTERS 16

/* What the workers share with the page. */
typedef struct
{
  char *path;
  GCancellable *cancellable;
  GAsyncQueue *rows;
  gint n_files; /* these two are atomic */
  gint n_done;
} Reading;

struct _GbFolderPage
{
  GtkBox parent_instance;

  char *path;
  GListStore *rows;
  GtkSelectionModel *selection;
  GtkColumnView *view;
  GtkStack *pages;
  GbOverviewList *lists[GB_N_OVERVIEW_PARTS]; /* but for the traces */
  GtkLabel *status;
  GtkProgressBar *progress;
  GActionMap *actions;
  GbJob *job;
  Reading *reading; /* the job's */
  guint update_source;
};

G_DEFINE_FINAL_TYPE (GbFolderPage, gb_folder_page, GTK_TYPE_BOX)

static const struct
{
  const char *title;
  gboolean is_number;
  gboolean starts_with_largest;
  int least_letters; /* if its texts may be cut */
} columns[GB_N_FOLDER_COLUMNS] = {
  { N_ ("Trace"), FALSE, FALSE, 24 },      { N_ ("Verdict"), FALSE, TRUE }, { N_ ("Issues"), TRUE, TRUE },
  { N_ ("Most Urgent"), FALSE, TRUE, 28 }, { N_ ("% Busy"), TRUE, TRUE },   { N_ ("Length"), TRUE, TRUE },
  { N_ ("Computer"), FALSE, FALSE, 10 },   { N_ ("Build"), FALSE, TRUE },   { N_ ("Date"), FALSE, TRUE },
};

static guint chosen_signal;

static GVariant *
summarize (GbTrace *trace, gconstpointer reading, GError **error)
{
  return gb_trace_summary_make (trace, ((const Reading *) reading)->cancellable, error);
}

static void
on_trace_read (const GbEachTrace *trace, guint n_files, gconstpointer data)
{
  Reading *reading = (Reading *) data;

  gb_parallel_step_back ();
  g_async_queue_push (reading->rows, gb_folder_row_new (trace, reading->path));
  g_atomic_int_set (&reading->n_files, (gint) n_files);
  g_atomic_int_inc (&reading->n_done);
}

static gpointer
read_folder (gpointer input, GCancellable *cancellable, GError **error)
{
  Reading *reading = input;

  reading->cancellable = cancellable;
  GbOverview *overview = gb_overview_new (
    gb_each_read ((char *[]){ reading->path, NULL }, 0,
                  &(GbEachQuestion){ GB_SUMMARY_QUESTION, summarize, reading, .cancellable = cancellable,
                                     .on_read = on_trace_read }));

  overview->top = MOST_OVERVIEW_ROWS;
  return overview;
}

static void
free_reading (gpointer data)
{
  Reading *reading = data;

  g_async_queue_unref (reading->rows);
  g_free (reading->path);
  g_free (reading);
}

static gboolean
show_new_rows (gpointer page)
{
  GbFolderPage *self = page;
  g_autoptr (GPtrArray) rows = g_ptr_array_new_with_free_func (g_object_unref);
  const guint n_before = g_list_model_get_n_items (G_LIST_MODEL (self->rows));
  const int n_done = g_atomic_int_get (&self->reading->n_done);
  const int n_files = MAX (g_atomic_int_get (&self->reading->n_files), n_done);
  g_autofree char *text = g_strdup_printf ("%s %d/%d", _ ("Reading traces…"), n_done, n_files);

  for (gpointer row; (row = g_async_queue_try_pop (self->reading->rows)) != NULL;)
    g_ptr_array_add (rows, row);
  const gboolean is_at_top =
    gtk_adjustment_get_value (gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self->view))) == 0;

  g_list_store_splice (self->rows, n_before, 0, rows->pdata, rows->len);
  /* GTK would keep the old first row in its place, and hide those that sort before it. */
  if (is_at_top && rows->len > 0)
    gtk_widget_activate_action (gtk_widget_get_last_child (GTK_WIDGET (self->view)), "list.scroll-to-item",
                                "u", 0);
  gtk_label_set_text (self->status, n_files > 0 ? text : _ ("Reading traces…"));
  gtk_progress_bar_set_fraction (self->progress, n_files > 0 ? (double) n_done / n_files : 0);
  if (n_before == 0 && rows->len > 0)
    gtk_widget_child_focus (GTK_WIDGET (self->view), GTK_DIR_TAB_FORWARD);
  return G_SOURCE_CONTINUE;
}

/* @overview may be NULL. */
static void
show_overview (const GbFolderPage *self, const GbOverview *overview)
{
  for (GbOverviewPart part = GB_OVERVIEW_TRACES + 1; part < GB_N_OVERVIEW_PARTS; part++)
    gb_overview_list_show (self->lists[part], overview, part, self->path);
}

static void
on_folder_read (gpointer page, gpointer input, gpointer result, const GError *error)
{
  GbFolderPage *self = page;

  g_autoptr (GbOverview) overview = result;

  show_overview (self, overview);
  show_new_rows (self);
  g_clear_handle_id (&self->update_source, g_source_remove);

  const guint count = g_list_model_get_n_items (G_LIST_MODEL (self->rows));
  g_autofree char *text = g_strdup_printf (ngettext ("%u trace", "%u traces", count), count);

  gtk_label_set_text (self->status, count > 0 ? text : _ ("The folder holds no trace"));
  gtk_widget_set_visible (GTK_WIDGET (self->progress), FALSE);
}

static void
stop_reading (GbFolderPage *self)
{
  g_clear_handle_id (&self->update_source, g_source_remove);
  gb_job_drop (&self->job);
}

static void
on_reload (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  static const GbJobKind kind = { read_folder, on_folder_read, free_reading,
                                  (GDestroyNotify) gb_overview_free, .delays_exit = TRUE };
  GbFolderPage *self = page;

  stop_reading (self);
  g_list_store_remove_all (self->rows);
  show_overview (self, NULL);
  self->reading = g_memdup2 (
    &(Reading){ g_strdup (self->path), NULL, g_async_queue_new_full (g_object_unref) }, sizeof (Reading));
  gb_job_start (&self->job, &kind, self, self->reading);
  self->update_source = g_timeout_add (UPDATE_INTERVAL_MS, show_new_rows, self);
  gtk_widget_set_visible (GTK_WIDGET (self->progress), TRUE);
  show_new_rows (self);
}

/* Valid while the row is listed. */
static const char *
get_path (const GbFolderPage *self, guint position)
{
  g_autoptr (GbFolderRow) row = g_list_model_get_item (G_LIST_MODEL (self->selection), position);

  return row->path;
}

static void
on_row_activated (GbFolderPage *self, guint position)
{
  g_signal_emit (self, chosen_signal, 0, get_path (self, position), NULL);
}

/* Of two, the upper is the baseline. */
static void
on_choose (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  GbFolderPage *self = page;
  g_autoptr (GtkBitset) selected = gtk_selection_model_get_selection (self->selection);
  const gboolean compares = g_str_equal (g_action_get_name (G_ACTION (action)), "compare");

  g_signal_emit (self, chosen_signal, 0, get_path (self, gtk_bitset_get_minimum (selected)),
                 compares ? get_path (self, gtk_bitset_get_maximum (selected)) : NULL);
}

static void
follow_selection (const GbFolderPage *self)
{
  g_autoptr (GtkBitset) selected = gtk_selection_model_get_selection (self->selection);

  const gboolean shows_traces =
    gtk_stack_get_visible_child (self->pages) == gtk_widget_get_parent (GTK_WIDGET (self->view));

  gb_ui_enable (self->actions, "open", shows_traces && gtk_bitset_get_size (selected) == 1);
  gb_ui_enable (self->actions, "compare", shows_traces && gtk_bitset_get_size (selected) == 2);
  gb_ui_enable (self->actions, "sort", shows_traces);
}

/* The headers of GTK 4.8 take no keys, so a menu sorts too. */
static void
on_sort (GSimpleAction *action, GVariant *index, gpointer page)
{
  const GbFolderPage *self = page;
  const guint place = (guint) g_variant_get_int32 (index) % GB_N_FOLDER_COLUMNS;
  g_autoptr (GtkColumnViewColumn) column =
    g_list_model_get_item (gtk_column_view_get_columns (self->view), place);

  gtk_column_view_sort_by_column (self->view, NULL, GTK_SORT_ASCENDING);
  gtk_column_view_sort_by_column (self->view, column, GTK_SORT_ASCENDING);
}

static void
on_set_up_cell (GtkListItemFactory *factory, GtkListItem *item, const GbFolderColumn *column)
{
  GtkWidget *label = gb_ui_new_label (NULL, columns[*column].is_number ? "numeric" : NULL);

  gtk_label_set_xalign (GTK_LABEL (label), columns[*column].is_number ? 1 : 0);
  gtk_label_set_ellipsize (GTK_LABEL (label), PANGO_ELLIPSIZE_NONE);
  if (columns[*column].least_letters > 0)
    g_object_set (label, "ellipsize",
                  *column == GB_FOLDER_TRACE ? PANGO_ELLIPSIZE_START : PANGO_ELLIPSIZE_END, "width-chars",
                  columns[*column].least_letters, "max-width-chars",
                  *column == GB_FOLDER_COMPUTER ? MOST_COMPUTER_LETTERS : -1, NULL);
  /* In GTK 4.8 both the cell and its row act on a click, so Ctrl+click would toggle twice. */
  gtk_list_item_set_selectable (item, FALSE);
  gtk_list_item_set_child (item, label);
}

static void
on_bind_cell (GtkListItemFactory *factory, GtkListItem *item, const GbFolderColumn *column)
{
  const GbFolderRow *row = gtk_list_item_get_item (item);
  GtkWidget *label = gtk_list_item_get_child (item);
  const char *text = row->texts[*column];
  const gboolean is_about_issues = *column == GB_FOLDER_ISSUES || *column == GB_FOLDER_TOP_ISSUE;
  g_autofree char *name = g_strdup_printf ("%s: %s", _ (columns[*column].title), text);

  gtk_label_set_text (GTK_LABEL (label), text);
  gtk_widget_set_tooltip_text (label, is_about_issues && row->issues != NULL ? row->issues
                                      : *text != '\0'                        ? text
                                                                             : NULL);
  gb_ui_set_name (label, name);
  if (*column == GB_FOLDER_VERDICT ? row->is_damaged : *column == GB_FOLDER_TOP_ISSUE && row->is_urgent)
    gtk_widget_add_css_class (label, "error");
  else
    gtk_widget_remove_css_class (label, "error");
}

/* GTK's first click on a header always sorts upwards, so that is the order which people want first. */
static int
compare_rows (gconstpointer a, gconstpointer b, gpointer data)
{
  const GbFolderColumn column = *(const GbFolderColumn *) data;

  return gb_folder_row_compare (a, b, column, columns[column].starts_with_largest);
}

static void
add_column (const GbFolderPage *self, GbFolderColumn index, GMenu *sort_menu)
{
  static GbFolderColumn indices[GB_N_FOLDER_COLUMNS];
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();
  g_autoptr (GtkColumnViewColumn) column = gtk_column_view_column_new (_ (columns[index].title), factory);
  g_autoptr (GtkSorter) sorter = GTK_SORTER (gtk_custom_sorter_new (compare_rows, &indices[index], NULL));

  indices[index] = index;
  g_signal_connect (factory, "setup", G_CALLBACK (on_set_up_cell), &indices[index]);
  g_signal_connect (factory, "bind", G_CALLBACK (on_bind_cell), &indices[index]);
  g_object_set (column, "sorter", sorter, "resizable", TRUE, "expand", index == GB_FOLDER_TOP_ISSUE, NULL);
  gtk_column_view_append_column (self->view, column);
  gb_ui_append_item (sort_menu, _ (columns[index].title), "folder.sort", g_variant_new_int32 (index));
}

static GtkWidget *
make_list (GbFolderPage *self, GMenu *sort_menu)
{
  GtkWidget *view = gtk_column_view_new (NULL);

  self->view = GTK_COLUMN_VIEW (view);
  self->rows = g_list_store_new (GB_TYPE_FOLDER_ROW);
  self->selection = GTK_SELECTION_MODEL (gtk_multi_selection_new (G_LIST_MODEL (gtk_sort_list_model_new (
    G_LIST_MODEL (self->rows), g_object_ref (gtk_column_view_get_sorter (self->view))))));
  gtk_column_view_set_model (self->view, self->selection);
  gtk_column_view_set_reorderable (self->view, FALSE);
  gb_ui_set_name (view, _ ("Traces"));
  for (GbFolderColumn column = 0; column < GB_N_FOLDER_COLUMNS; column++)
    add_column (self, column, sort_menu);
  g_signal_connect_object (view, "activate", G_CALLBACK (on_row_activated), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->selection, "selection-changed", G_CALLBACK (follow_selection), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->selection, "items-changed", G_CALLBACK (follow_selection), self,
                           G_CONNECT_SWAPPED);
  return g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", view, "vexpand", TRUE, NULL);
}

static void
add_button (GtkWidget *bar, const char *label, const char *tooltip, const char *action)
{
  gb_ui_add (bar, g_object_new (GTK_TYPE_BUTTON, "label", label, "use-underline", TRUE, "tooltip-text",
                                tooltip, "action-name", action, NULL));
}

static void
on_trace_named (GbFolderPage *self, const char *path)
{
  g_signal_emit (self, chosen_signal, 0, path, NULL);
}

static void
add_pages (GbFolderPage *self, GMenu *sort_menu)
{
  static const char *const titles[GB_N_OVERVIEW_PARTS] = { N_ ("_All Traces"), N_ ("Sta_nding Out"),
                                                           N_ ("R_ecurring"), N_ ("CP_U Time") };
  GtkWidget *bar = gb_ui_add (self, gb_ui_new_box (GTK_ORIENTATION_HORIZONTAL, 0, "toolbar"));

  self->pages = GTK_STACK (gb_ui_add (self, gtk_stack_new ()));
  gb_ui_add (bar, g_object_new (GTK_TYPE_STACK_SWITCHER, "stack", self->pages, NULL));
  for (GbOverviewPart part = 0; part < GB_N_OVERVIEW_PARTS; part++)
    {
      GtkWidget *page =
        part == GB_OVERVIEW_TRACES ? make_list (self, sort_menu) : g_object_new (GB_TYPE_OVERVIEW_LIST, NULL);

      gtk_stack_page_set_use_underline (
        gtk_stack_add_titled (self->pages, page, gb_overview_part_names[part], _ (titles[part])), TRUE);
      if (part == GB_OVERVIEW_TRACES)
        continue;
      self->lists[part] = GB_OVERVIEW_LIST (page);
      g_signal_connect_object (page, "chosen", G_CALLBACK (on_trace_named), self, G_CONNECT_SWAPPED);
    }
  g_signal_connect_object (self->pages, "notify::visible-child", G_CALLBACK (follow_selection), self,
                           G_CONNECT_SWAPPED);
}

static void
gb_folder_page_init (GbFolderPage *self)
{
  static const GActionEntry entries[] = {
    { "open", on_choose }, { "compare", on_choose }, { "reload", on_reload }, { "sort", on_sort, "i" }
  };
  g_autoptr (GMenu) sort_menu = g_menu_new ();

  self->actions = gb_ui_add_actions (GTK_WIDGET (self), "folder", entries, G_N_ELEMENTS (entries));
  gtk_orientable_set_orientation (GTK_ORIENTABLE (self), GTK_ORIENTATION_VERTICAL);
  add_pages (self, sort_menu);

  GtkWidget *bar = gb_ui_add (self, gb_ui_new_box (GTK_ORIENTATION_HORIZONTAL, 6, "toolbar"));

  add_button (bar, _ ("Open _Trace"), _ ("Open the Selected Trace (Enter)"), "folder.open");
  add_button (bar, _ ("_Compare"), _ ("Compare the Two Selected Traces; the Upper Is the Baseline"),
              "folder.compare");
  gb_ui_add (bar, g_object_new (GTK_TYPE_MENU_BUTTON, "label", _ ("_Sort"), "use-underline", TRUE,
                                "menu-model", sort_menu, "direction", GTK_ARROW_UP, NULL));
  add_button (bar, _ ("_Reload"), _ ("Look for New Traces"), "folder.reload");
  self->status =
    GTK_LABEL (gb_ui_add (bar, g_object_new (GTK_TYPE_LABEL, "hexpand", TRUE, "xalign", 1.0, NULL)));
  self->progress = GTK_PROGRESS_BAR (
    gb_ui_add (bar, g_object_new (GTK_TYPE_PROGRESS_BAR, "valign", GTK_ALIGN_CENTER, NULL)));
  gb_ui_set_name (GTK_WIDGET (self->progress), _ ("Reading traces…"));
  follow_selection (self);
  g_action_group_activate_action (G_ACTION_GROUP (self->actions), "sort",
                                  g_variant_new_int32 (GB_FOLDER_TRACE));
}

static void
gb_folder_page_dispose (GObject *object)
{
  GbFolderPage *self = GB_FOLDER_PAGE (object);

  stop_reading (self);
  if (self->selection != NULL)
    {
      g_signal_handlers_disconnect_by_data (self->selection, self);
      g_signal_handlers_disconnect_by_data (self->pages, self);
    }
  g_clear_object (&self->selection);
  g_clear_pointer (&self->path, g_free);
  G_OBJECT_CLASS (gb_folder_page_parent_class)->dispose (object);
}

static void
gb_folder_page_class_init (GbFolderPageClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = gb_folder_page_dispose;
  chosen_signal = g_signal_new ("chosen", GB_TYPE_FOLDER_PAGE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 2, G_TYPE_STRING, G_TYPE_STRING);
}

GtkWidget *
gb_folder_page_new (const char *path)
{
  GbFolderPage *self = g_object_new (GB_TYPE_FOLDER_PAGE, NULL);

  self->path = g_strdup (path);
  on_reload (NULL, NULL, self);
  return GTK_WIDGET (self);
}
