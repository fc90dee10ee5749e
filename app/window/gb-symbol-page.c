#include "app/window/gb-symbol-page.h"

#include "app/window/gb-symbol-details.h"
#include "app/window/gb-symbol-dialog.h"

#define INDEX_KEY "gb-module-index"

/* One recycled row of the list. */
typedef struct
{
  GtkWidget *icon;
  GtkWidget *name;
  GtkWidget *state;
  GtkWidget *share;
} Row;

struct _GbSymbolPage
{
  AdwWindow parent_instance;
  GbSymbolSession *session;
  GHashTable *rows;        /* GtkListItem -> Row */
  GbCodeModule *described; /* may be NULL */

  AdwWindowTitle *title;
  GtkWidget *load_button;
  GtkWidget *stop_button;
  GtkProgressBar *progress;
  GtkSearchEntry *search;
  GtkListView *list;
  GListStore *names; /* GtkStringObjects, each with the index of its module */
  GtkSingleSelection *selection;
  GtkStack *sides;
  AdwBin *details;
  AdwStatusPage *nothing;
};

G_DEFINE_FINAL_TYPE (GbSymbolPage, gb_symbol_page, ADW_TYPE_WINDOW)

static guint
get_index (gpointer name)
{
  return GPOINTER_TO_UINT (g_object_get_data (name, INDEX_KEY));
}

static void
show_state (const Row *row, GbSymbolState state, GbSearchState search)
{
  const char *icon = "dialog-warning-symbolic";
  const char *style = "warning";

  if (search != GB_SEARCH_NONE || state == GB_SYMBOLS_NOT_LOADED)
    {
      icon = search == GB_SEARCH_RUNNING ? "folder-download-symbolic" : "content-loading-symbolic";
      style = search == GB_SEARCH_RUNNING ? "accent" : "dim-label";
    }
  else if (state == GB_SYMBOLS_LOADED)
    {
      icon = "emblem-ok-symbolic";
      style = "success";
    }
  else if (state == GB_SYMBOLS_NOT_FOUND)
    {
      icon = "dialog-question-symbolic";
      style = "dim-label";
    }
  gtk_image_set_from_icon_name (GTK_IMAGE (row->icon), icon);
  gtk_widget_set_css_classes (row->icon, (const char *[]){ style, NULL });
  gb_symbol_details_set_text (row->state, search == GB_SEARCH_RUNNING   ? _ ("Loading…")
                                          : search == GB_SEARCH_WAITING ? _ ("Waiting")
                                                                        : gb_symbol_state_get_label (state));
}

static void
fill_row (gpointer item, gpointer data, gpointer page)
{
  const GbSymbolPage *self = page;
  const Row *row = data;
  const GPtrArray *modules = gb_symbol_session_get_modules (self->session);
  gpointer name = gtk_list_item_get_item (item);

  if (name == NULL || modules == NULL)
    return;

  const GbCodeModule *module = modules->pdata[get_index (name)];
  g_autofree char *share =
    gb_symbol_details_format_share (module, gb_symbol_session_count_samples (self->session));

  gb_symbol_details_set_text (row->name, module->identity.module_name);
  gb_symbol_details_set_text (row->share, module->n_samples > 0 ? share : "");
  show_state (row, gb_code_module_get_state (module),
              gb_symbol_session_get_search (self->session, get_index (name)));
}

static void
on_setup (GbSymbolPage *self, GtkListItem *item)
{
  GtkWidget *box = gb_ui_new_box (GTK_ORIENTATION_HORIZONTAL, 10, NULL);
  GtkWidget *texts = gb_ui_new_box (GTK_ORIENTATION_VERTICAL, 0, NULL);
  Row *row = g_new (Row, 1);

  row->icon = gb_ui_add (box, gtk_image_new ());
  g_object_set (gb_ui_add (box, texts), "hexpand", TRUE, "valign", GTK_ALIGN_CENTER, NULL);
  row->name = gb_ui_add (texts, gb_ui_new_label (NULL, NULL));
  row->state = gb_ui_add (texts, gb_ui_new_label (NULL, "outcome dim-label"));
  row->share = gb_ui_add (box, gb_ui_new_label (NULL, "numeric"));
  gtk_label_set_ellipsize (GTK_LABEL (row->share), PANGO_ELLIPSIZE_NONE);
  gtk_list_item_set_child (item, box);
  g_hash_table_insert (self->rows, item, row);
}

static void
on_bind (GbSymbolPage *self, GtkListItem *item)
{
  fill_row (item, g_hash_table_lookup (self->rows, item), self);
}

static void
on_teardown (GbSymbolPage *self, GtkListItem *item)
{
  g_hash_table_remove (self->rows, item);
}

static void
show_details (GbSymbolPage *self)
{
  const GPtrArray *modules = gb_symbol_session_get_modules (self->session);
  gpointer name = gtk_single_selection_get_selected_item (self->selection);
  GbCodeModule *module = name != NULL && modules != NULL ? modules->pdata[get_index (name)] : NULL;

  gtk_stack_set_visible_child_name (self->sides, module != NULL || modules == NULL ? "details" : "nothing");
  adw_status_page_set_title (self->nothing, modules != NULL && modules->len == 0
                                              ? _ ("No Module Needs Symbols")
                                              : _ ("No Such Module"));
  if (module == NULL || module == self->described)
    return;
  g_clear_pointer (&self->described, gb_code_module_unref);
  self->described = gb_code_module_ref (module);
  adw_bin_set_child (self->details,
                     gb_symbol_details_new (module, gb_symbol_session_count_samples (self->session)));
}

static void
list_names (GbSymbolPage *self, const GPtrArray *modules)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint i = 0; i < modules->len; i++)
    {
      g_ptr_array_add (names,
                       gtk_string_object_new (((GbCodeModule *) modules->pdata[i])->identity.module_name));
      g_object_set_data (names->pdata[i], INDEX_KEY, GUINT_TO_POINTER (i));
    }
  g_list_store_splice (self->names, 0, 0, names->pdata, names->len);
}

static void
update (GbSymbolPage *self)
{
  const GPtrArray *modules = gb_symbol_session_get_modules (self->session);
  gboolean is_loading = gb_symbol_session_is_loading (self->session);
  g_autofree char *summary = modules != NULL ? gb_code_modules_summarize (modules) : g_strdup ("");

  if (modules != NULL && g_list_model_get_n_items (G_LIST_MODEL (self->names)) == 0)
    list_names (self, modules);
  adw_window_title_set_subtitle (self->title, summary);
  gtk_widget_set_visible (self->load_button, !is_loading);
  gtk_widget_set_visible (self->stop_button, is_loading);
  gtk_widget_set_visible (GTK_WIDGET (self->progress), is_loading);
  gtk_progress_bar_set_fraction (self->progress, gb_symbol_session_get_fraction (self->session));
  g_hash_table_foreach (self->rows, fill_row, self);
  show_details (self);
}

static void
on_load (GtkWidget *self, const char *action, GVariant *parameter)
{
  gb_symbol_session_load (GB_SYMBOL_PAGE (self)->session);
}

static void
on_stop (GtkWidget *self, const char *action, GVariant *parameter)
{
  gb_symbol_session_stop (GB_SYMBOL_PAGE (self)->session);
}

static void
on_configure (GtkWidget *self, const char *action, GVariant *parameter)
{
  gb_symbol_dialog_show (GTK_WINDOW (self), GB_SYMBOL_PAGE (self)->session, "symbols");
}

static void
gb_symbol_page_dispose (GObject *object)
{
  GbSymbolPage *self = GB_SYMBOL_PAGE (object);

  if (self->session != NULL)
    {
      g_signal_handlers_disconnect_by_data (self->session, self);
      g_signal_handlers_disconnect_by_data (self->selection, self);
      g_hash_table_remove_all (self->rows);
    }
  G_OBJECT_CLASS (gb_symbol_page_parent_class)->dispose (object);
  g_clear_object (&self->session);
}

static void
gb_symbol_page_finalize (GObject *object)
{
  g_clear_pointer (&GB_SYMBOL_PAGE (object)->described, gb_code_module_unref);
  g_hash_table_unref (GB_SYMBOL_PAGE (object)->rows);
  G_OBJECT_CLASS (gb_symbol_page_parent_class)->finalize (object);
}

static void
gb_symbol_page_class_init (GbSymbolPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = gb_symbol_page_dispose;
  G_OBJECT_CLASS (klass)->finalize = gb_symbol_page_finalize;
  gtk_widget_class_set_template_from_resource (widget_class, GB_UI_RESOURCES "ui/gb-symbol-page.ui");
  gtk_widget_class_bind_template_child (widget_class, GbSymbolPage, title);
  gtk_widget_class_bind_template_child (widget_class, GbSymbolPage, load_button);
  gtk_widget_class_bind_template_child (widget_class, GbSymbolPage, stop_button);
  gtk_widget_class_bind_template_child (widget_class, GbSymbolPage, progress);
  gtk_widget_class_bind_template_child (widget_class, GbSymbolPage, search);
  gtk_widget_class_bind_template_child (widget_class, GbSymbolPage, list);
  gtk_widget_class_bind_template_child (widget_class, GbSymbolPage, names);
  gtk_widget_class_bind_template_child (widget_class, GbSymbolPage, selection);
  gtk_widget_class_bind_template_child (widget_class, GbSymbolPage, sides);
  gtk_widget_class_bind_template_child (widget_class, GbSymbolPage, details);
  gtk_widget_class_bind_template_child (widget_class, GbSymbolPage, nothing);
  gtk_widget_class_install_action (widget_class, "page.load", NULL, on_load);
  gtk_widget_class_install_action (widget_class, "page.stop", NULL, on_stop);
  gtk_widget_class_install_action (widget_class, "page.configure", NULL, on_configure);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
gb_symbol_page_init (GbSymbolPage *self)
{
  g_autoptr (GtkListItemFactory) factory = gtk_signal_list_item_factory_new ();

  self->rows = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  g_type_ensure (GTK_TYPE_STRING_OBJECT);
  gtk_widget_init_template (GTK_WIDGET (self));
  gb_signal_follow (factory, "setup", on_setup, self);
  gb_signal_follow (factory, "bind", on_bind, self);
  gb_signal_follow (factory, "teardown", on_teardown, self);
  gtk_list_view_set_factory (self->list, factory);
  gb_signal_follow (self->search, "stop-search", gtk_window_close, self);
}

GtkWindow *
gb_symbol_page_new (GtkWindow *parent, GbSymbolSession *session)
{
  GbSymbolPage *self = g_object_new (GB_TYPE_SYMBOL_PAGE, "transient-for", parent, NULL);

  self->session = g_object_ref (session);
  gb_signal_follow (session, "changed", update, self);
  gb_signal_follow (self->selection, "notify::selected-item", show_details, self);
  gb_symbol_session_list (session);
  update (self);
  gtk_widget_grab_focus (GTK_WIDGET (self->search));
  return GTK_WINDOW (self);
}
