#include "config.h"

#include "app/window/gb-overview-list.h"

#include "app/window/gb-folder-row.h"
#include "model/base/gb-text.h"

struct _GbOverviewList
{
  AdwBin parent_instance;

  GPtrArray *paths; /* of each row's trace */
};

G_DEFINE_FINAL_TYPE (GbOverviewList, gb_overview_list, ADW_TYPE_BIN)

static guint chosen_signal;

static void
on_row_activated (GbOverviewList *self, guint position)
{
  g_signal_emit (self, chosen_signal, 0, self->paths->pdata[position]);
}

static void
on_set_up_cell (GtkListItemFactory *factory, GtkListItem *item, gpointer is_number)
{
  GtkWidget *label = gb_ui_new_label (NULL, is_number != NULL ? "numeric" : NULL);

  gtk_label_set_xalign (GTK_LABEL (label), is_number != NULL ? 1 : 0);
  gtk_label_set_ellipsize (GTK_LABEL (label), PANGO_ELLIPSIZE_NONE);
  gtk_list_item_set_child (item, label);
}

/* @texts has the title of the column, and then its cells. */
static void
on_bind_cell (GtkListItemFactory *factory, GtkListItem *item, GtkStringList *texts)
{
  const char *text = gtk_string_list_get_string (texts, gtk_list_item_get_position (item) + 1);
  g_autofree char *name = g_strdup_printf ("%s: %s", gtk_string_list_get_string (texts, 0), text);

  gtk_label_set_text (GTK_LABEL (gtk_list_item_get_child (item)), text);
  gb_ui_set_name (gtk_list_item_get_child (item), name);
}

static GtkStringList *
list_cells (const GbOverview *overview, const GbOverviewTable *table, guint column, const char *folder)
{
  GtkStringList *texts = gtk_string_list_new ((const char *const[]){ table->cells->pdata[column], NULL });

  for (guint row = 0; row < table->traces->len; row++)
    {
      const GbEachTrace *trace = gb_overview_get_trace (overview, g_array_index (table->traces, guint, row));
      const char *cell = table->cells->pdata[(row + 1) * table->n_columns + column];
      g_autofree char *name =
        g_str_equal (cell, trace->name) ? gb_folder_name_trace (trace->path, folder) : NULL;
      GString *line = g_string_new (NULL);

      gb_text_append_as_line (line, name != NULL ? name : cell);
      gtk_string_list_take (texts, g_string_free (line, FALSE));
    }
  return texts;
}

static GtkWidget *
make_view (GbOverviewList *self, const GbOverview *overview, const GbOverviewTable *table, const char *folder)
{
  GtkStringList *rows = gtk_string_list_new (NULL);

  for (guint row = 0; row < table->traces->len; row++)
    {
      gtk_string_list_append (rows, "");
      g_ptr_array_add (
        self->paths,
        g_strdup (gb_overview_get_trace (overview, g_array_index (table->traces, guint, row))->path));
    }

  GtkWidget *view =
    gtk_column_view_new (GTK_SELECTION_MODEL (gtk_single_selection_new (G_LIST_MODEL (rows))));

  for (guint i = 0; i < table->n_columns; i++)
    {
      GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();
      g_autoptr (GtkColumnViewColumn) column = gtk_column_view_column_new (table->cells->pdata[i], factory);

      g_signal_connect (factory, "setup", G_CALLBACK (on_set_up_cell), i < table->n_numbers ? factory : NULL);
      g_signal_connect_data (factory, "bind", G_CALLBACK (on_bind_cell),
                             list_cells (overview, table, i, folder),
                             (GClosureNotify) (GCallback) g_object_unref, 0);
      gtk_column_view_column_set_expand (column, i + 1 == table->n_columns);
      gtk_column_view_append_column (GTK_COLUMN_VIEW (view), column);
    }
  gb_ui_set_name (view, table->heading);
  g_signal_connect_object (view, "activate", G_CALLBACK (on_row_activated), self, G_CONNECT_SWAPPED);
  return g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", view, NULL);
}

static GtkWidget *
make_message (const char *text)
{
  return g_object_new (GTK_TYPE_LABEL, "label", text, "wrap", TRUE, NULL);
}

void
gb_overview_list_show (GbOverviewList *self, const GbOverview *overview, GbOverviewPart part,
                       const char *folder)
{
  g_ptr_array_set_size (self->paths, 0);
  if (overview == NULL)
    {
      adw_bin_set_child (ADW_BIN (self), make_message (_ ("Reading traces…")));
      return;
    }

  g_auto (GbOverviewTable) table = { 0 };

  gb_overview_tabulate (overview, part, &table);
  adw_bin_set_child (ADW_BIN (self), table.traces->len > 0 ? make_view (self, overview, &table, folder)
                                                           : make_message (table.silence));
}

static void
gb_overview_list_init (GbOverviewList *self)
{
  self->paths = g_ptr_array_new_with_free_func (g_free);
}

static void
gb_overview_list_finalize (GObject *object)
{
  g_ptr_array_unref (GB_OVERVIEW_LIST (object)->paths);
  G_OBJECT_CLASS (gb_overview_list_parent_class)->finalize (object);
}

static void
gb_overview_list_class_init (GbOverviewListClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = gb_overview_list_finalize;
  chosen_signal = g_signal_new ("chosen", GB_TYPE_OVERVIEW_LIST, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 1, G_TYPE_STRING);
}
