#include "widgets/controls/gb-palette.h"

#include "model/base/gb-text.h"

#define MOST_ROWS 12
#define WIDTH_CHARACTERS 64

typedef struct
{
  char *title;
  char *group;
  char *keys;
  char *action;
  GVariant *parameter;
  char *folded; /* the title and then the group */
} Entry;

struct _GbPalette
{
  GtkPopover parent_instance;
  GtkWidget *target; /* weak */
  GtkWidget *search;
  GtkListBox *list;
  GtkWidget *note;
  GPtrArray *entries;
  GHashTable *known; /* detailed actions */
  const Entry *chosen;
};

G_DEFINE_FINAL_TYPE (GbPalette, gb_palette, GTK_TYPE_POPOVER)

static void
free_entry (gpointer data)
{
  Entry *entry = data;

  g_free (entry->title);
  g_free (entry->group);
  g_free (entry->keys);
  g_free (entry->action);
  g_clear_pointer (&entry->parameter, g_variant_unref);
  g_free (entry->folded);
  g_free (entry);
}

/* GTK cannot be asked, but gb_ui_add_actions() leaves each group on its widget. */
static gboolean
can_activate (GtkWidget *widget, const char *action)
{
  g_auto (GStrv) parts = g_strsplit (action, ".", 2);
  gpointer group = NULL;

  if (widget == NULL)
    return FALSE;
  if (g_str_equal (parts[0], "win"))
    group = gtk_widget_get_root (widget);
  else if (g_str_equal (parts[0], "app"))
    group = gtk_window_get_application (GTK_WINDOW (gtk_widget_get_root (widget)));
  for (; group == NULL && widget != NULL; widget = gtk_widget_get_parent (widget))
    group = g_object_get_data (G_OBJECT (widget), parts[0]);
  return G_IS_ACTION_GROUP (group) && g_action_group_has_action (group, parts[1]) &&
         g_action_group_get_action_enabled (group, parts[1]);
}

void
gb_palette_add (GbPalette *self, const GbCommand *command)
{
  g_autoptr (GVariant) parameter =
    command->parameter != NULL ? g_variant_ref_sink (command->parameter) : NULL;

  if (!can_activate (self->target, command->action) ||
      !g_hash_table_add (self->known, g_action_print_detailed_name (command->action, parameter)))
    return;

  GString *title = g_string_new (NULL);

  gb_text_append_as_line (title, command->title);

  g_autofree char *words = g_strjoin (" ", title->str, command->group, NULL);
  const Entry entry = { g_string_free (title, FALSE), g_strdup (command->group),
                        g_strdup (command->keys),     g_strdup (command->action),
                        g_steal_pointer (&parameter), g_utf8_casefold (words, -1) };

  g_ptr_array_add (self->entries, g_memdup2 (&entry, sizeof entry));
}

static const Entry *
get_entry (GtkListBoxRow *row)
{
  return row != NULL ? g_object_get_data (G_OBJECT (row), "entry") : NULL;
}

static GtkListBoxRow *
add_row (GbPalette *self, const Entry *entry)
{
  GtkWidget *box = gb_ui_new_box (GTK_ORIENTATION_HORIZONTAL, 12, NULL);
  GtkWidget *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, "focusable", FALSE, NULL);
  guint key = 0;
  GdkModifierType modifiers = 0;

  g_object_set (gb_ui_add (box, gb_ui_new_label (entry->title, NULL)), "hexpand", TRUE, "ellipsize",
                PANGO_ELLIPSIZE_MIDDLE, "max-width-chars", 1, NULL);
  if (entry->keys != NULL && gtk_accelerator_parse (entry->keys, &key, &modifiers))
    {
      g_autofree char *keys = gtk_accelerator_get_label (key, modifiers);

      gb_ui_add (box, gb_ui_new_label (keys, "caption"));
    }
  g_object_set (gb_ui_add (box, gb_ui_new_label (entry->group, "caption dim-label")), "width-chars", 24,
                "max-width-chars", 24, "xalign", 1.0, NULL);
  gb_ui_set_name (row, entry->title);
  g_object_set_data (G_OBJECT (row), "entry", (gpointer) entry);
  gtk_list_box_append (self->list, row);
  return GTK_LIST_BOX_ROW (row);
}

static gboolean
has_words (const Entry *entry, char *const *words)
{
  for (; *words != NULL; words++)
    if (strstr (entry->folded, *words) == NULL)
      return FALSE;
  return TRUE;
}

/* Titles that start with the text come first. @selected stays so if it is among them. */
static void
fill (GbPalette *self, const Entry *selected)
{
  g_autofree char *typed =
    g_strstrip (g_utf8_casefold (gtk_editable_get_text (GTK_EDITABLE (self->search)), -1));
  g_auto (GStrv) words = g_strsplit (typed, " ", -1);
  guint count = 0;

  gtk_list_box_unselect_all (self->list);
  gb_ui_empty_box (GTK_WIDGET (self->list));
  for (int is_prefix = TRUE; is_prefix >= FALSE; is_prefix--)
    for (guint i = 0; i < self->entries->len; i++)
      {
        const Entry *entry = self->entries->pdata[i];

        if ((g_str_has_prefix (entry->folded, typed) != FALSE) != is_prefix || !has_words (entry, words) ||
            ++count > MOST_ROWS)
          continue;

        GtkListBoxRow *row = add_row (self, entry);

        if (count == 1 || entry == selected)
          gtk_list_box_select_row (self->list, row);
      }

  const guint n_more = MAX (count, MOST_ROWS) - MOST_ROWS;
  g_autofree char *more = g_strdup_printf (
    ngettext ("%u more; type to narrow the list", "%u more; type to narrow the list", n_more), n_more);

  gtk_label_set_text (GTK_LABEL (self->note), count == 0 ? _ ("Nothing matches") : more);
  gtk_widget_set_visible (self->note, count == 0 || n_more > 0);
  if (count == 0)
    gb_ui_announce (self->search, _ ("Nothing matches"));
}

void
gb_palette_refresh (GbPalette *self)
{
  fill (self, get_entry (gtk_list_box_get_selected_row (self->list)));
}

static void
on_typed (GbPalette *self)
{
  fill (self, NULL);
}

static void
on_selected (GbPalette *self, GtkListBoxRow *row)
{
  if (row != NULL)
    gb_ui_announce (self->search, get_entry (row)->title);
}

static void
choose (GbPalette *self, GtkListBoxRow *row)
{
  self->chosen = get_entry (row);
  if (row != NULL)
    gtk_popover_popdown (GTK_POPOVER (self));
}

static void
on_entered (GbPalette *self)
{
  choose (self, gtk_list_box_get_selected_row (self->list));
}

static gboolean
on_key (GtkEventControllerKey *controller, guint keyval, guint keycode, GdkModifierType state,
        GbPalette *self)
{
  GtkListBoxRow *row = gtk_list_box_get_selected_row (self->list);

  if (row == NULL || (keyval != GDK_KEY_Up && keyval != GDK_KEY_Down))
    return FALSE;
  row = gtk_list_box_get_row_at_index (
    self->list, MAX (gtk_list_box_row_get_index (row) + (keyval == GDK_KEY_Up ? -1 : 1), 0));
  if (row != NULL)
    gtk_list_box_select_row (self->list, row);
  return TRUE;
}

/* The action comes last, as it may move the focus or replace the parent. */
static gboolean
finish (gpointer palette)
{
  GbPalette *self = palette;

  gtk_widget_unparent (palette);
  if (self->target != NULL)
    gtk_widget_grab_focus (self->target);
  if (self->target != NULL && self->chosen != NULL)
    gtk_widget_activate_action_variant (self->target, self->chosen->action, self->chosen->parameter);
  return G_SOURCE_REMOVE;
}

static void
gb_palette_closed (GtkPopover *popover)
{
  g_idle_add_full (G_PRIORITY_HIGH, finish, g_object_ref (popover), g_object_unref);
}

static void
gb_palette_finalize (GObject *object)
{
  GbPalette *self = GB_PALETTE (object);

  g_clear_weak_pointer (&self->target);
  g_ptr_array_unref (self->entries);
  g_hash_table_unref (self->known);
  G_OBJECT_CLASS (gb_palette_parent_class)->finalize (object);
}

static void
gb_palette_class_init (GbPaletteClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = gb_palette_finalize;
  GTK_POPOVER_CLASS (klass)->closed = gb_palette_closed;
}

static void
gb_palette_init (GbPalette *self)
{
  GtkWidget *box = gb_ui_new_box (GTK_ORIENTATION_VERTICAL, 6, "palette");

  self->entries = g_ptr_array_new_with_free_func (free_entry);
  self->known = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->search =
    gb_ui_add (box, g_object_new (GTK_TYPE_SEARCH_ENTRY, "width-chars", WIDTH_CHARACTERS, "placeholder-text",
                                  _ ("An action, table, preset, process or function"), NULL));
  self->list = GTK_LIST_BOX (gb_ui_add (box, gtk_list_box_new ()));
  self->note = gb_ui_add (box, gb_ui_new_label (NULL, "caption dim-label"));
  gb_ui_set_name (self->search, _ ("Command Palette"));
  gb_ui_set_name (GTK_WIDGET (self->list), _ ("Commands"));
  gtk_popover_set_child (GTK_POPOVER (self), box);
  gb_signal_follow (self->search, "changed", on_typed, self);
  gb_signal_follow (self->search, "activate", on_entered, self);
  gb_signal_follow (self->search, "stop-search", gtk_popover_popdown, self);
  gb_signal_follow (self->list, "row-selected", on_selected, self);
  gb_signal_follow (self->list, "row-activated", choose, self);
  gtk_event_controller_set_propagation_phase (
    gb_ui_listen (self->search, gtk_event_controller_key_new (), "key-pressed", G_CALLBACK (on_key), self),
    GTK_PHASE_CAPTURE);
}

GbPalette *
gb_palette_new (GtkWidget *parent, GtkWidget *target)
{
  GbPalette *self = g_object_new (GB_TYPE_PALETTE, "has-arrow", FALSE, NULL);

  g_set_weak_pointer (&self->target, target);
  gtk_widget_set_parent (GTK_WIDGET (self), parent);
  gtk_popover_set_pointing_to (GTK_POPOVER (self),
                               &(GdkRectangle){ gtk_widget_get_width (parent) / 2, 0, 1, 1 });
  return self;
}
