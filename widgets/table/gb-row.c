#include "widgets/table/gb-row.h"

#include "model/base/gb-text.h"

struct _GbRow
{
  GtkWidget parent_instance;
  GbRowSnapshotFunc snapshot;
  gpointer user_data;
  guint32 index;
  char *text;
};

G_DEFINE_FINAL_TYPE (GbRow, gb_row, GTK_TYPE_WIDGET)

static void
gb_row_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  GB_ROW (widget)->snapshot (GB_ROW (widget), snapshot, GB_ROW (widget)->user_data);
}

static void
gb_row_finalize (GObject *object)
{
  g_free (GB_ROW (object)->text);
  G_OBJECT_CLASS (gb_row_parent_class)->finalize (object);
}

static void
gb_row_class_init (GbRowClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = gb_row_finalize;
  GTK_WIDGET_CLASS (klass)->snapshot = gb_row_snapshot;
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "line");
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (klass), GTK_ACCESSIBLE_ROLE_ROW);
}

static void
gb_row_init (GbRow *self)
{
  self->index = G_MAXUINT32;
}

GbRow *
gb_row_new (GbRowSnapshotFunc func, gpointer user_data)
{
  GbRow *self = g_object_new (GB_TYPE_ROW, NULL);

  self->snapshot = func;
  self->user_data = user_data;
  return self;
}

void
gb_row_set_in_use (GbRow *self, gboolean is_in_use)
{
  if (is_in_use == gtk_widget_get_child_visible (GTK_WIDGET (self)))
    return;
  gtk_widget_set_child_visible (GTK_WIDGET (self), is_in_use);
  gtk_accessible_update_state (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_STATE_HIDDEN, !is_in_use, -1);
}

void
gb_row_bind (GbRow *self, const GbRowContent *content)
{
  self->index = content->index;
  if (g_strcmp0 (content->text, self->text) != 0)
    {
      gb_text_set (&self->text, content->text);
      gb_ui_set_name (GTK_WIDGET (self), gb_text_is_empty (self->text) ? _ ("(none)") : self->text);
    }
  gtk_accessible_update_state (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_STATE_SELECTED, content->is_selected,
                               GTK_ACCESSIBLE_STATE_EXPANDED,
                               content->has_expander ? content->is_open : GTK_ACCESSIBLE_VALUE_UNDEFINED, -1);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

guint32
gb_row_get_index (GbRow *self)
{
  return self->index;
}

const char *
gb_row_get_text (GbRow *self)
{
  return self->text;
}
