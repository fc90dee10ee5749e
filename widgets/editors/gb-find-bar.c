#include "widgets/editors/gb-find-bar.h"

#include "model/analysis/compare/gb-compare-pivot.h"
#include "model/base/gb-job.h"
#include "model/pivot/gb-search-list.h"
#include "model/profile/gb-preset-edit.h"
#include "model/session/gb-graph-stacks.h"

#define MOST_COUNTED 10000

typedef struct
{
  GbPivot *pivot;
  char *text;
  GbComparison *comparison; /* the one that the pivot shows, or NULL */
} Count;

struct _GbFindBar
{
  GtkBox parent_instance;
  GbGraph *graph;
  GtkWidget *entry;
  GtkWidget *verdict;
  GtkWidget *filter;
  GtkWidget *place;
  Count counted;   /* empty, or what the matches are of */
  GArray *matches; /* their paths; NULL while they are being counted */
  GbJob *job;
  gboolean is_typing; /* no key or button has stepped since the text changed */
};

G_DEFINE_FINAL_TYPE (GbFindBar, gb_find_bar, GTK_TYPE_BOX)

static const char *
get_text (GbFindBar *self)
{
  return gtk_editable_get_text (GTK_EDITABLE (self->entry));
}

static void
clear_count (Count *count)
{
  g_clear_pointer (&count->pivot, gb_pivot_unref);
  g_clear_pointer (&count->text, g_free);
  g_clear_pointer (&count->comparison, gb_comparison_unref);
}

static void
free_count (gpointer count)
{
  clear_count (count);
  g_free (count);
}

static void
forget_matches (GbFindBar *self)
{
  gb_job_drop (&self->job);
  clear_count (&self->counted);
  g_clear_pointer (&self->matches, g_array_unref);
}

/* On a pivot of its own, as the graph's worker may be opening the other. */
static GbPivot *
copy_pivot (const Count *count, GCancellable *cancellable, GError **error)
{
  if (count->comparison == NULL)
    {
      GbPivot *pivot = gb_pivot_new (count->pivot->slice, &count->pivot->layout, cancellable, error);

      if (pivot != NULL)
        pivot->puts_idle_last = count->pivot->puts_idle_last;
      return pivot;
    }

  g_autoptr (GbComparePair) pair = gb_compare_pair_new (&count->comparison->pair->input, cancellable, error);

  if (pair == NULL)
    return NULL;

  g_autoptr (GbComparison) comparison = gb_comparison_new (pair, &count->comparison->options);

  comparison->puts_idle_last = count->comparison->puts_idle_last;
  return gb_compare_pivot_new (comparison);
}

/* On a pivot of its own, as the graph's worker may be opening the other. */
static gpointer
list_matches (gpointer data, GCancellable *cancellable, GError **error)
{
  const Count *count = data;
  g_autoptr (GbPivot) pivot = copy_pivot (count, cancellable, error);

  return pivot != NULL ? gb_search_list (pivot, count->text, MOST_COUNTED + 1, cancellable, error) : NULL;
}

static void
show_text (GbFindBar *self, const char *text)
{
  gtk_label_set_text (GTK_LABEL (self->place), text);
  gtk_widget_set_visible (self->place, *text != '\0');
  gb_ui_announce (self->entry, text);
}

/* A timeline shows all its matches at once, so there is no place among them. */
static void
show_threads (GbFindBar *self, guint32 count)
{
  g_autofree char *number = gb_format_count (count);
  g_autofree char *text = g_strdup_printf (ngettext ("%s thread", "%s threads", count), number);

  show_text (self, count > 0 ? text : "");
}

static void
show_place (GbFindBar *self)
{
  const guint count = self->matches != NULL ? MIN (self->matches->len, MOST_COUNTED) : 0;
  const gboolean has_more = count > 0 && self->matches->len > count;
  guint index = 0;

  while (index < count && g_array_index (self->matches, guint64, index) != gb_graph_get_cursor (self->graph))
    index++;

  g_autofree char *place = gb_format_count (index + 1);
  g_autofree char *number = gb_format_count (count);
  g_autofree char *all = g_strconcat (number, has_more ? "+" : "", NULL);
  g_autofree char *text = count == 0      ? g_strdup ("")
                          : index < count ? g_strdup_printf (_ ("%s of %s"), place, all)
                                          : g_strdup_printf (ngettext ("%s match", "%s matches", count), all);

  show_text (self, text);
}

static void
on_listed (gpointer self, gpointer count, gpointer matches, const GError *error)
{
  GB_FIND_BAR (self)->matches = matches;
  show_place (self);
}

static void
count_matches (GbFindBar *self)
{
  static const GbJobKind kind = { list_matches, on_listed, free_count, (GDestroyNotify) g_array_unref };
  const GbView *view = gb_graph_get_view (self->graph);

  if (!gtk_widget_get_visible (GTK_WIDGET (self)) || *get_text (self) == '\0' || view == NULL ||
      view->tracks != NULL)
    forget_matches (self);
  else if (view->outline->pivot != self->counted.pivot || !g_str_equal (get_text (self), self->counted.text))
    {
      const Count count = { gb_pivot_ref (view->outline->pivot), g_strdup (get_text (self)),
                            view->comparison != NULL ? gb_comparison_ref (view->comparison) : NULL };

      forget_matches (self);
      self->counted = (Count){ gb_pivot_ref (count.pivot), g_strdup (count.text) };
      gb_job_start (&self->job, &kind, self, g_memdup2 (&count, sizeof count));
    }
  if (view != NULL && view->tracks != NULL && view->request->flame.highlight != NULL)
    show_threads (self, view->tracks->n_threads);
  else
    show_place (self);
}

void
gb_find_bar_open (GbFindBar *self)
{
  gtk_widget_set_visible (GTK_WIDGET (self), TRUE);
  gb_graph_highlight_flame (self->graph, get_text (self));
  gtk_widget_grab_focus (self->entry);
  gtk_editable_select_region (GTK_EDITABLE (self->entry), 0, -1);
}

static void
close_bar (GbFindBar *self)
{
  gtk_widget_activate_action (GTK_WIDGET (self), "graph.focus-table", NULL);
  gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
  gb_graph_highlight_flame (self->graph, NULL);
}

static void
show_verdict (GbFindBar *self, gboolean found)
{
  gtk_widget_set_visible (self->verdict, !found);
  gtk_widget_set_sensitive (self->filter, found && *get_text (self) != '\0');
  if (found)
    gtk_widget_remove_css_class (self->entry, "error");
  else
    gtk_widget_add_css_class (self->entry, "error");
}

void
gb_find_bar_step (GbFindBar *self, GbSearchStep step)
{
  if (*get_text (self) == '\0' && step != GB_SEARCH_FROM_HERE)
    gb_find_bar_open (self);
  self->is_typing = FALSE;
  show_verdict (self, TRUE);
  gb_graph_highlight_flame (self->graph, gtk_widget_get_visible (GTK_WIDGET (self)) ? get_text (self) : NULL);
  gb_graph_search (self->graph, get_text (self), step);
}

static void
on_typed (GbFindBar *self)
{
  gb_find_bar_step (self, GB_SEARCH_FROM_HERE);
  self->is_typing = TRUE;
}

/* Typing has gone to the first match already, which the Enter that ends it must not skip. */
static void
on_entered (GbFindBar *self)
{
  gb_find_bar_step (self, self->is_typing ? GB_SEARCH_FROM_HERE : GB_SEARCH_NEXT);
}

static void
find_next (GbFindBar *self)
{
  gb_find_bar_step (self, GB_SEARCH_NEXT);
}

static void
find_previous (GbFindBar *self)
{
  gb_find_bar_step (self, GB_SEARCH_PREVIOUS);
}

static void
on_searched (GbFindBar *self)
{
  const GbView *view = gb_graph_get_view (self->graph);
  const gboolean found = view->tracks != NULL ? view->tracks->n_threads > 0 : view->match.node != NULL;

  if (view->request->search_step == GB_SEARCH_HEAVIEST_FRAME)
    return;

  show_verdict (self, found);
  if (!found)
    gtk_widget_set_visible (GTK_WIDGET (self), TRUE);
}

static void
filter_to_matches (GbFindBar *self)
{
  g_autofree char *query = gb_search_to_query (&gb_graph_get_plan (self->graph)->layout, get_text (self));
  GbPreset *preset = gb_graph_begin_edit (self->graph);

  if (query != NULL)
    gb_preset_add_filter (preset, gb_graph_get_table (self->graph), query, TRUE);
  gb_graph_end_edit (self->graph, preset);
  close_bar (self);
}

static gboolean
on_key (GtkEventControllerKey *controller, guint keyval, guint keycode, GdkModifierType state,
        GbFindBar *self)
{
  if (keyval != GDK_KEY_Return || !(state & (GDK_SHIFT_MASK | GDK_CONTROL_MASK)))
    return FALSE;
  if (state & GDK_SHIFT_MASK)
    find_previous (self);
  else if (gtk_widget_get_sensitive (self->filter))
    filter_to_matches (self);
  return TRUE;
}

static void
gb_find_bar_dispose (GObject *object)
{
  forget_matches (GB_FIND_BAR (object));
  G_OBJECT_CLASS (gb_find_bar_parent_class)->dispose (object);
}

static void
gb_find_bar_class_init (GbFindBarClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = gb_find_bar_dispose;
}

static void
gb_find_bar_init (GbFindBar *self)
{
  gtk_widget_add_css_class (GTK_WIDGET (self), "graph-bar");
  self->entry =
    gb_ui_add (self, g_object_new (GTK_TYPE_SEARCH_ENTRY, "placeholder-text",
                                   _ ("Find in all rows and stacks"), "max-width-chars", 44, NULL));
  gb_ui_set_name (self->entry, _ ("Find"));
  gb_signal_follow (
    gb_ui_add (self, gb_ui_new_button ("go-up-symbolic", _ ("Previous Match (Shift+F3)"), NULL)), "clicked",
    find_previous, self);
  gb_signal_follow (gb_ui_add (self, gb_ui_new_button ("go-down-symbolic", _ ("Next Match (F3)"), NULL)),
                    "clicked", find_next, self);
  self->filter =
    gb_ui_add (self, g_object_new (GTK_TYPE_BUTTON, "label", _ ("Keep Only Matches"), "tooltip-text",
                                   _ ("Exclude the Other Rows (Ctrl+Enter)"), NULL));
  self->place = gb_ui_add (self, gb_ui_new_label (NULL, "numeric"));
  self->verdict = gb_ui_add (self, gb_ui_new_label (_ ("Not found in the shown columns"), "dim-label"));

  GtkWidget *close = gb_ui_add (self, gb_ui_new_button ("window-close-symbolic", _ ("Close"), NULL));

  g_object_set (close, "hexpand", TRUE, "halign", GTK_ALIGN_END, NULL);
  gb_signal_follow (close, "clicked", close_bar, self);
  gb_signal_follow (self->filter, "clicked", filter_to_matches, self);
  gb_signal_follow (self->entry, "changed", on_typed, self);
  gb_signal_follow (self->entry, "activate", on_entered, self);
  gb_signal_follow (self->entry, "stop-search", close_bar, self);
  gtk_event_controller_set_propagation_phase (
    gb_ui_listen (self->entry, gtk_event_controller_key_new (), "key-pressed", G_CALLBACK (on_key), self),
    GTK_PHASE_CAPTURE);
  show_verdict (self, TRUE);
}

/* That of a saved tab. Searching anew would move the saved selection. */
static void
show_sought (GbFindBar *self)
{
  const char *sought = gb_graph_get_flame_options (self->graph)->highlight;

  if (sought == NULL)
    return;
  g_signal_handlers_block_by_func (self->entry, on_typed, self);
  gtk_editable_set_text (GTK_EDITABLE (self->entry), sought);
  g_signal_handlers_unblock_by_func (self->entry, on_typed, self);
  show_verdict (self, TRUE);
  gtk_widget_set_visible (GTK_WIDGET (self), TRUE);
}

GtkWidget *
gb_find_bar_new (GbGraph *graph)
{
  GbFindBar *self = g_object_new (GB_TYPE_FIND_BAR, "spacing", 6, "visible", FALSE, NULL);

  self->graph = graph;
  show_sought (self);
  gb_signal_follow (graph, "searched", on_searched, self);
  gb_signal_follow (graph, "updated", count_matches, self);
  g_signal_connect (self, "notify::visible", G_CALLBACK (count_matches), NULL);
  return GTK_WIDGET (self);
}
