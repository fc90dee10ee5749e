#include "widgets/controls/gb-dock.h"

#include <math.h>

#include "widgets/controls/gb-room.h"

#define SETTINGS_GROUP "Panes"
#define SIZE_KEY "gb-wanted-size"
#define PANE_KEY "gb-pane"
#define LEAST_SIZE 90
/* As in the style sheet. */
#define HANDLE_SIZE 4
/* The share of an edge that the first of two panes gets. */
#define FIRST_SHARE 0.64
/* Of an even share of its edge, the most that a pane gets which fits its content. */
#define MOST_FITTED_SHARE 0.9

typedef struct
{
  GbDock *dock;
  const char *id;
  GtkWidget *frame;
  GbEdge edge;
  gboolean shown;
  GSimpleAction *action;
  GtkWidget *list;    /* whose height it fits; may be NULL */
  gboolean is_chosen; /* the user has shown, hidden or moved it, now or before */
} Pane;

struct _GbDock
{
  AdwBin parent_instance;
  GPtrArray *panes;
  gboolean is_held;
  GtkPaned *splits[GB_N_EDGES];
  int sizes[GB_N_EDGES]; /* at the usual size of text */
  double text_scale;     /* that the edges are laid out for */
};

G_DEFINE_FINAL_TYPE (GbDock, gb_dock, ADW_TYPE_BIN)

static guint rearranged_signal;

static const char *const edge_names[GB_N_EDGES + 1] = { "left", "right", "bottom" };

static GtkWidget *
get_edge (const GbDock *self, GbEdge edge)
{
  return edge == GB_EDGE_LEFT ? gtk_paned_get_start_child (self->splits[edge])
                              : gtk_paned_get_end_child (self->splits[edge]);
}

static int
choose_length (const Pane *pane, int length)
{
  const GbDock *dock = pane->dock;
  int n_shown = 0;
  int natural;

  if (pane->list == NULL || pane->edge == GB_EDGE_BOTTOM)
    return (int) (length * FIRST_SHARE);

  for (guint i = 0; i < dock->panes->len; i++)
    n_shown += ((const Pane *) dock->panes->pdata[i])->shown &&
               ((const Pane *) dock->panes->pdata[i])->edge == pane->edge;
  const int around =
    gtk_widget_get_height (pane->frame) - gtk_widget_get_height (gtk_widget_get_parent (pane->list));

  gtk_widget_measure (pane->list, GTK_ORIENTATION_VERTICAL, gtk_widget_get_width (pane->frame), NULL,
                      &natural, NULL, NULL);
  return MIN (
    around + natural,
    (int) (MOST_FITTED_SHARE * gtk_widget_get_height (get_edge (dock, pane->edge)) / MAX (n_shown, 1)));
}

static int
get_length (GtkPaned *split)
{
  return gtk_orientable_get_orientation (GTK_ORIENTABLE (split)) == GTK_ORIENTATION_HORIZONTAL
           ? gtk_widget_get_width (GTK_WIDGET (split))
           : gtk_widget_get_height (GTK_WIDGET (split));
}

/* A size from the far end, or a share, can be set only once the split has a length. */
static gboolean
place_divider (GtkWidget *widget, GdkFrameClock *clock, gpointer first)
{
  int size = GPOINTER_TO_INT (g_object_get_data (G_OBJECT (widget), SIZE_KEY));
  int length = get_length (GTK_PANED (widget));

  if (length == 0)
    return G_SOURCE_CONTINUE;
  gtk_paned_set_position (GTK_PANED (widget),
                          first == NULL ? length - size - HANDLE_SIZE : choose_length (first, length));
  g_object_set_data (G_OBJECT (widget), SIZE_KEY, NULL);
  return G_SOURCE_REMOVE;
}

static void
remember_sizes (GbDock *self)
{
  for (GbEdge edge = 0; edge < GB_N_EDGES; edge++)
    {
      GtkWidget *widget = get_edge (self, edge);
      int size = widget == NULL           ? 0
                 : edge == GB_EDGE_BOTTOM ? gtk_widget_get_height (widget)
                                          : gtk_widget_get_width (widget);

      if (size > 0 && g_object_get_data (G_OBJECT (self->splits[edge]), SIZE_KEY) == NULL)
        self->sizes[edge] = (int) lround (size / self->text_scale);
    }
}

static void
set_edge (GbDock *self, GbEdge edge, GtkWidget *widget)
{
  g_object_set (self->splits[edge], edge == GB_EDGE_LEFT ? "start-child" : "end-child", widget, NULL);
}

static void
fill_edge (GbDock *self, GbEdge edge)
{
  const int size = (int) lround (self->sizes[edge] * self->text_scale);
  GtkWidget *content = NULL;

  for (guint i = self->panes->len; i-- > 0;)
    {
      const Pane *pane = self->panes->pdata[i];

      if (pane->edge != edge || !pane->shown)
        continue;
      if (content == NULL)
        content = pane->frame;
      else
        {
          content = g_object_new (
            GTK_TYPE_PANED, "orientation",
            edge == GB_EDGE_BOTTOM ? GTK_ORIENTATION_HORIZONTAL : GTK_ORIENTATION_VERTICAL, "start-child",
            pane->frame, "end-child", content, "wide-handle", TRUE, "shrink-start-child", FALSE,
            "shrink-end-child", FALSE, "resize-start-child", pane->list == NULL, NULL);
          gtk_widget_add_tick_callback (content, place_divider, (gpointer) pane, NULL);
        }
    }
  set_edge (self, edge, content);
  if (edge == GB_EDGE_LEFT)
    gtk_paned_set_position (self->splits[edge], size);
  else if (content != NULL && g_object_get_data (G_OBJECT (self->splits[edge]), SIZE_KEY) == NULL)
    {
      g_object_set_data (G_OBJECT (self->splits[edge]), SIZE_KEY, GINT_TO_POINTER (size));
      gtk_widget_add_tick_callback (GTK_WIDGET (self->splits[edge]), place_divider, NULL, NULL);
    }
}

static void
rebuild (GbDock *self)
{
  GtkRoot *root = gtk_widget_get_root (GTK_WIDGET (self));
  g_autoptr (GtkWidget) kept_focus = NULL;

  remember_sizes (self);
  self->text_scale = gb_room_get_text_scale ();
  for (guint i = 0; i < self->panes->len; i++)
    {
      const Pane *pane = self->panes->pdata[i];
      GtkWidget *parent = gtk_widget_get_parent (pane->frame);

      if (gtk_widget_get_focus_child (pane->frame) != NULL)
        {
          GtkWidget *focus = pane->shown ? gtk_root_get_focus (root) : NULL;

          g_set_object (&kept_focus, focus);
          gtk_root_set_focus (root, NULL);
        }
      if (parent != NULL)
        g_object_set (
          parent, gtk_paned_get_start_child (GTK_PANED (parent)) == pane->frame ? "start-child" : "end-child",
          NULL, NULL);
      g_simple_action_set_state (pane->action, g_variant_new_boolean (pane->shown));
    }
  for (GbEdge edge = 0; edge < GB_N_EDGES; edge++)
    fill_edge (self, edge);
  /* GTK's menus stop finding a widget's own actions when it gets a new parent. */
  for (guint i = 0; i < self->panes->len; i++)
    {
      GtkWidget *frame = ((const Pane *) self->panes->pdata[i])->frame;

      gtk_widget_insert_action_group (frame, "pane", g_object_get_data (G_OBJECT (frame), "pane"));
    }
  if (kept_focus != NULL && gtk_widget_get_mapped (kept_focus))
    gtk_root_set_focus (root, kept_focus);
}

static gboolean
apply_rearrangement (gpointer self)
{
  if (gtk_widget_get_root (self) != NULL)
    {
      rebuild (self);
      g_signal_emit (self, rearranged_signal, 0);
    }
  return G_SOURCE_REMOVE;
}

/* Deferred, as the menu or button that asked is inside the pane that moves. */
static void
rearrange (Pane *pane)
{
  pane->is_chosen = TRUE;
  g_idle_add_full (G_PRIORITY_HIGH_IDLE, apply_rearrangement, g_object_ref (pane->dock), g_object_unref);
}

static void
on_show (GSimpleAction *action, GVariant *state, Pane *pane)
{
  pane->shown = g_variant_get_boolean (state);
  rearrange (pane);
}

static void
on_hide (GSimpleAction *action, GVariant *parameter, gpointer frame)
{
  Pane *pane = g_object_get_data (frame, PANE_KEY);

  pane->shown = FALSE;
  rearrange (pane);
}

static void
on_move (GSimpleAction *action, GVariant *edge, gpointer frame)
{
  Pane *pane = g_object_get_data (frame, PANE_KEY);

  pane->edge = CLAMP (g_variant_get_int32 (edge), 0, GB_N_EDGES - 1);
  g_simple_action_set_state (action, edge);
  rearrange (pane);
}

void
gb_dock_add (GbDock *self, const char *id, const char *title, GtkWidget *content, GbEdge edge, gboolean shown,
             GActionMap *actions)
{
  static const GActionEntry entries[] = { { "move", on_move, "i", "0" }, { "hide", on_hide } };
  g_autofree char *action_name = g_strconcat ("show-", id, NULL);
  GtkWidget *frame = g_object_ref_sink (gb_ui_new_box (GTK_ORIENTATION_VERTICAL, 0, "pane"));
  GtkWidget *header = gb_ui_add (frame, gb_ui_new_box (GTK_ORIENTATION_HORIZONTAL, 0, "pane-header"));
  Pane *pane = g_new (Pane, 1);

  *pane =
    (Pane){ self, id,    frame,
            edge, shown, g_simple_action_new_stateful (action_name, NULL, g_variant_new_boolean (shown)) };
  g_ptr_array_add (self->panes, pane);
  g_object_set_data (G_OBJECT (frame), PANE_KEY, pane);
  g_signal_connect (pane->action, "change-state", G_CALLBACK (on_show), pane);
  g_action_map_add_action (actions, G_ACTION (pane->action));
  gb_ui_add_actions (frame, "pane", entries, G_N_ELEMENTS (entries));

  gtk_widget_set_hexpand (gb_ui_add (header, gb_ui_new_label (title, "heading")), TRUE);
  gb_ui_add (header, gb_ui_new_menu_button ("view-more-symbolic", _ ("Move or Hide the Pane"),
                                            gb_ui_get_menu ("pane")));
  gtk_widget_set_vexpand (gb_ui_add (frame, content), TRUE);
  g_object_set (frame, "width-request", 2 * LEAST_SIZE - 20, "height-request", LEAST_SIZE, "hexpand", FALSE,
                "vexpand", FALSE, NULL);
  gb_ui_set_name (frame, title);
}

static Pane *
find_pane (const GbDock *self, const char *id)
{
  for (guint i = 0; i < self->panes->len; i++)
    if (g_str_equal (((const Pane *) self->panes->pdata[i])->id, id))
      return self->panes->pdata[i];
  g_assert_not_reached ();
}

void
gb_dock_fit (GbDock *self, const char *id, GtkWidget *list)
{
  Pane *pane = find_pane (self, id);
  GtkWidget *split = gtk_widget_get_parent (pane->frame);

  pane->list = list;
  if (split != NULL && split != GTK_WIDGET (self->splits[pane->edge]) &&
      gtk_paned_get_start_child (GTK_PANED (split)) == pane->frame)
    gtk_widget_add_tick_callback (split, place_divider, pane, NULL);
}

static void
set_shown (Pane *pane, gboolean shown)
{
  if (pane->shown == shown)
    return;
  pane->shown = shown;
  rebuild (pane->dock);
}

void
gb_dock_show (GbDock *self, const char *id, gboolean shown)
{
  Pane *pane = find_pane (self, id);

  pane->is_chosen = TRUE;
  set_shown (pane, shown);
}

gboolean
gb_dock_suggest (GbDock *self, const char *id, gboolean shown)
{
  Pane *pane = find_pane (self, id);

  if (!pane->is_chosen && !self->is_held)
    set_shown (pane, shown);
  return pane->shown == shown;
}

void
gb_dock_reveal (GbDock *self, const char *id)
{
  gb_dock_release (self);
  if (!gb_dock_suggest (self, id, TRUE))
    gb_dock_show (self, id, TRUE);
}

char *
gb_dock_list_shown (GbDock *self)
{
  GString *ids = g_string_new (NULL);

  for (guint i = 0; i < self->panes->len; i++)
    {
      const Pane *pane = self->panes->pdata[i];

      if (pane->shown)
        g_string_append (g_string_append (ids, ids->len > 0 ? " " : ""), pane->id);
    }
  return g_string_free (ids, FALSE);
}

void
gb_dock_hold (GbDock *self, const char *ids)
{
  g_auto (GStrv) shown = g_strsplit (ids, " ", -1);

  for (guint i = 0; i < self->panes->len; i++)
    {
      Pane *pane = self->panes->pdata[i];

      if (!pane->is_chosen)
        pane->shown = g_strv_contains ((const char *const *) shown, pane->id);
    }
  self->is_held = TRUE;
  rebuild (self);
}

void
gb_dock_release (GbDock *self)
{
  self->is_held = FALSE;
}

gboolean
gb_dock_is_shown (GbDock *self, const char *id)
{
  return find_pane (self, id)->shown;
}

void
gb_dock_load (GbDock *self, GKeyFile *settings)
{
  for (GbEdge edge = 0; edge < GB_N_EDGES; edge++)
    {
      int size = g_key_file_get_integer (settings, SETTINGS_GROUP, edge_names[edge], NULL);

      self->sizes[edge] = size >= LEAST_SIZE ? MIN (size, 2000) : self->sizes[edge];
    }
  for (guint i = 0; i < self->panes->len; i++)
    {
      Pane *pane = self->panes->pdata[i];
      g_auto (GStrv) words = g_key_file_get_string_list (settings, SETTINGS_GROUP, pane->id, NULL, NULL);

      for (GbEdge edge = 0; words != NULL && edge < GB_N_EDGES; edge++)
        if (g_strv_contains ((const char *const *) words, edge_names[edge]))
          {
            pane->is_chosen = TRUE;
            pane->edge = edge;
            pane->shown = !g_strv_contains ((const char *const *) words, "hidden");
          }
      gb_ui_set_state (g_object_get_data (G_OBJECT (pane->frame), "pane"), "move",
                       g_variant_new_int32 (pane->edge));
    }
  rebuild (self);
}

void
gb_dock_save (GbDock *self, GKeyFile *settings)
{
  remember_sizes (self);
  for (GbEdge edge = 0; edge < GB_N_EDGES; edge++)
    g_key_file_set_integer (settings, SETTINGS_GROUP, edge_names[edge], self->sizes[edge]);
  for (guint i = 0; i < self->panes->len; i++)
    {
      const Pane *pane = self->panes->pdata[i];

      if (pane->is_chosen)
        g_key_file_set_string_list (
          settings, SETTINGS_GROUP, pane->id,
          (const char *[]){ edge_names[pane->edge], pane->shown ? "shown" : "hidden" }, 2);
    }
}

static void
free_pane (gpointer data)
{
  Pane *pane = data;

  g_signal_handlers_disconnect_by_data (pane->action, pane);
  g_object_unref (pane->action);
  g_object_unref (pane->frame);
  g_free (pane);
}

static void
gb_dock_dispose (GObject *object)
{
  G_OBJECT_CLASS (gb_dock_parent_class)->dispose (object);
  g_clear_pointer (&GB_DOCK (object)->panes, g_ptr_array_unref);
}

static void
gb_dock_class_init (GbDockClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = gb_dock_dispose;
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "dock");
  rearranged_signal = gb_signal_new ("rearranged", klass);
}

static void
on_text_resized (GbDock *self)
{
  if (self->panes != NULL)
    rebuild (self);
}

static void
gb_dock_init (GbDock *self)
{
  self->panes = g_ptr_array_new_with_free_func (free_pane);
  self->sizes[GB_EDGE_LEFT] = 220;
  self->sizes[GB_EDGE_RIGHT] = 310;
  self->sizes[GB_EDGE_BOTTOM] = 120;
  self->text_scale = 1;
  gb_signal_follow (gtk_settings_get_default (), "notify::gtk-font-name", on_text_resized, self);
  gb_signal_follow (gtk_settings_get_default (), "notify::gtk-xft-dpi", on_text_resized, self);
}

GbDock *
gb_dock_new (GtkWidget *top, GtkWidget *centre)
{
  static const GbEdge inside_out[] = { GB_EDGE_BOTTOM, GB_EDGE_RIGHT, GB_EDGE_LEFT };
  GbDock *self = g_object_new (GB_TYPE_DOCK, "vexpand", TRUE, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (inside_out); i++)
    {
      GbEdge edge = inside_out[i];

      if (edge == GB_EDGE_LEFT)
        {
          GtkWidget *box = gb_ui_new_box (GTK_ORIENTATION_VERTICAL, 0, NULL);

          gb_ui_add (box, top);
          gb_ui_add (box, centre);
          centre = box;
        }
      /* A narrow handle takes the clicks within some 15 pixels of it, which is where a table's expanders are.
       */
      centre = g_object_new (GTK_TYPE_PANED, "wide-handle", TRUE, "orientation",
                             edge == GB_EDGE_BOTTOM ? GTK_ORIENTATION_VERTICAL : GTK_ORIENTATION_HORIZONTAL,
                             edge == GB_EDGE_LEFT ? "end-child" : "start-child", centre,
                             edge == GB_EDGE_LEFT ? "resize-start-child" : "resize-end-child", FALSE,
                             "shrink-start-child", FALSE, "shrink-end-child", FALSE, NULL);
      self->splits[edge] = GTK_PANED (centre);
    }
  adw_bin_set_child (ADW_BIN (self), centre);
  return self;
}
