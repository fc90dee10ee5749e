#include "widgets/controls/gb-query-entry.h"

#include "model/base/gb-text.h"
#include "model/profile/gb-aliases.h"
#include "model/query/gb-completion.h"
#include "model/query/gb-query-spelling.h"
#include "model/session/gb-column-values.h"

#define MAX_SUGGESTIONS 6

struct _GbQueryEntry
{
  GtkBox parent_instance;
  GbQueryContext context;
  GtkWidget *entry;
  GtkWidget *suggestions;
  GtkWidget *fault;
  GbColumnValues *values; /* may be NULL */
  GbQuerySpan replaced;
  gboolean is_setting;
};

G_DEFINE_FINAL_TYPE (GbQueryEntry, gb_query_entry, GTK_TYPE_BOX)

enum
{
  ACTIVATE,
  EDITED,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

const char *
gb_query_entry_get_text (GbQueryEntry *self)
{
  const char *text = gtk_editable_get_text (GTK_EDITABLE (self->entry));

  return text[strspn (text, " ")] != '\0' ? text : NULL;
}

static void
show_fault (GbQueryEntry *self, const GError *error)
{
  PangoAttrList *marks = pango_attr_list_new ();
  PangoAttribute *attributes[] = { pango_attr_underline_new (PANGO_UNDERLINE_ERROR),
                                   pango_attr_background_new (0xe0e0, 0x1b1b, 0x2424),
                                   pango_attr_background_alpha_new (0x4000) };
  GbQuerySpan span = error != NULL ? self->context.fault : (GbQuerySpan){ 0 };
  const char *text = gtk_editable_get_text (GTK_EDITABLE (self->entry));

  /* If something is missing at the end, mark the last character. */
  if (span.start == span.end && span.start > 0)
    span.start = g_utf8_prev_char (text + span.start) - text;
  for (gsize i = 0; i < G_N_ELEMENTS (attributes); i++)
    {
      attributes[i]->start_index = span.start;
      attributes[i]->end_index = span.end;
      pango_attr_list_insert (marks, attributes[i]);
    }
  gtk_entry_set_attributes (GTK_ENTRY (self->entry), marks);
  pango_attr_list_unref (marks);

  g_autofree char *message =
    error != NULL
      ? g_strdup_printf (_ ("At character %ld: %s"),
                         g_utf8_strlen (text, (gssize) self->context.fault.start) + 1, error->message)
      : NULL;

  gtk_label_set_text (GTK_LABEL (self->fault), message != NULL ? message : "");
  gtk_widget_set_visible (self->fault, error != NULL);
}

static GError *
find_fault (GbQueryEntry *self)
{
  GError *error = NULL;

  if (gb_query_entry_get_text (self) != NULL)
    {
      g_autoptr (GbQuery) query = gb_query_parse (gb_query_entry_get_text (self), &self->context, &error);

      return query == NULL ? error : NULL;
    }
  return NULL;
}

gboolean
gb_query_entry_check (GbQueryEntry *self)
{
  g_autoptr (GError) error = find_fault (self);

  if (error == NULL)
    return TRUE;
  gtk_entry_grab_focus_without_selecting (GTK_ENTRY (self->entry));
  gtk_editable_set_position (
    GTK_EDITABLE (self->entry),
    (int) g_utf8_strlen (gb_query_entry_get_text (self), (gssize) self->context.fault.end));
  show_fault (self, error);
  return FALSE;
}

static void
complete (GtkWidget *suggestion, GbQueryEntry *self)
{
  const char *text = gtk_editable_get_text (GTK_EDITABLE (self->entry));
  g_autofree char *head =
    g_strdup_printf ("%.*s%s", (int) self->replaced.start, text,
                     (const char *) g_object_get_data (G_OBJECT (suggestion), "completion"));
  g_autofree char *whole = g_strconcat (head, text + self->replaced.end, NULL);

  gtk_entry_grab_focus_without_selecting (GTK_ENTRY (self->entry));
  gtk_editable_set_text (GTK_EDITABLE (self->entry), whole);
  gtk_editable_set_position (GTK_EDITABLE (self->entry), (int) g_utf8_strlen (head, -1));
}

/* Takes @completion. */
static void
add_suggestion (GbQueryEntry *self, const char *name, char *completion)
{
  g_autoptr (GString) line = g_string_new (NULL);

  gb_text_append_as_line (line, name);

  g_autofree char *label = gtk_widget_get_first_child (self->suggestions) == NULL
                             ? g_strdup_printf (_ ("%s (Tab)"), line->str)
                             : g_strdup (line->str);
  GtkWidget *text = gb_ui_new_label (label, NULL);
  GtkWidget *button =
    gb_ui_add (self->suggestions, g_object_new (GTK_TYPE_BUTTON, "child", text, "focusable", FALSE, NULL));

  g_object_set (text, "max-width-chars", 48, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, NULL);
  g_object_set_data_full (G_OBJECT (button), "completion", completion, g_free);
  g_signal_connect (button, "clicked", G_CALLBACK (complete), self);
}

static gboolean
suggest_values (GbQueryEntry *self, const char *text, gsize cursor)
{
  const GbColumn *column =
    self->values != NULL ? gb_query_find_typed_value (text, cursor, &self->context, &self->replaced) : NULL;

  if (column == NULL)
    return FALSE;

  const gsize start = self->replaced.start + (text[self->replaced.start] == '"');
  g_autofree char *typed = g_strndup (text + start, cursor - start);
  g_autoptr (GPtrArray) values = gb_column_values_match (self->values, column, typed, MAX_SUGGESTIONS);

  for (guint i = 0; i < values->len; i++)
    {
      g_autoptr (GString) value = g_string_new (values->pdata[i]);

      g_string_replace (value, "\"", "\"\"", 0);
      add_suggestion (self, values->pdata[i], g_strdup_printf ("\"%s\"", value->str));
    }
  return values->len > 0;
}

static void
suggest (GbQueryEntry *self)
{
  const char *text = gtk_editable_get_text (GTK_EDITABLE (self->entry));
  const glong position =
    MIN (gtk_editable_get_position (GTK_EDITABLE (self->entry)), g_utf8_strlen (text, -1));
  const gsize cursor = g_utf8_offset_to_pointer (text, position) - text;

  gb_ui_empty_box (self->suggestions);
  if (*text != '\0' && !self->is_setting && !suggest_values (self, text, cursor))
    {
      g_autofree const char **names = gb_query_complete (text, cursor, &self->context, &self->replaced);

      for (guint i = 0; names != NULL && names[i] != NULL && i < MAX_SUGGESTIONS; i++)
        add_suggestion (self, names[i], g_strdup_printf ("[%s]:", names[i]));
    }
  gtk_widget_set_visible (self->suggestions, gtk_widget_get_first_child (self->suggestions) != NULL);
}

static void
on_changed (GbQueryEntry *self)
{
  g_autoptr (GError) error = find_fault (self);
  gsize length = strlen (gtk_editable_get_text (GTK_EDITABLE (self->entry)));

  suggest (self);
  /* A fault at the very end is only a query that is still being typed. */
  show_fault (self, self->is_setting || (self->context.fault.end < length &&
                                         gtk_widget_get_first_child (self->suggestions) == NULL)
                      ? error
                      : NULL);
  if (error == NULL && !self->is_setting)
    g_signal_emit (self, signals[EDITED], 0);
}

static void
on_activate (GbQueryEntry *self)
{
  if (gb_query_entry_check (self))
    g_signal_emit (self, signals[ACTIVATE], 0);
}

static void
on_focus_left (GtkEventController *controller, GbQueryEntry *self)
{
  g_autoptr (GError) error = find_fault (self);

  show_fault (self, error);
}

static gboolean
on_key (GtkEventControllerKey *controller, guint keyval, guint keycode, GdkModifierType state,
        GbQueryEntry *self)
{
  GtkWidget *best = gtk_widget_get_first_child (self->suggestions);

  if (keyval != GDK_KEY_Tab || best == NULL || state & (GDK_CONTROL_MASK | GDK_SHIFT_MASK))
    return FALSE;
  complete (best, self);
  return TRUE;
}

static gboolean
gb_query_entry_grab_focus (GtkWidget *widget)
{
  gtk_editable_set_position (GTK_EDITABLE (GB_QUERY_ENTRY (widget)->entry), -1);
  return gtk_entry_grab_focus_without_selecting (GTK_ENTRY (GB_QUERY_ENTRY (widget)->entry));
}

static void
gb_query_entry_dispose (GObject *object)
{
  g_clear_object (&GB_QUERY_ENTRY (object)->values);
  G_OBJECT_CLASS (gb_query_entry_parent_class)->dispose (object);
}

static void
gb_query_entry_class_init (GbQueryEntryClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = gb_query_entry_dispose;
  GTK_WIDGET_CLASS (klass)->grab_focus = gb_query_entry_grab_focus;
  signals[ACTIVATE] = gb_signal_new ("activate", klass);
  signals[EDITED] = gb_signal_new ("edited", klass);
}

static void
gb_query_entry_init (GbQueryEntry *self)
{
  self->entry = gb_ui_add (self, gtk_entry_new ());
  self->suggestions = gb_ui_add (self, gb_ui_new_box (GTK_ORIENTATION_HORIZONTAL, 4, "suggestions"));
  self->fault = gb_ui_add (self, gb_ui_new_paragraph (NULL, "error"));
  gtk_widget_add_css_class (self->fault, "caption");
  gtk_widget_set_visible (self->suggestions, FALSE);
  gtk_widget_set_visible (self->fault, FALSE);
  gb_signal_follow (self->entry, "changed", on_changed, self);
  gb_signal_follow (self->entry, "notify::cursor-position", suggest, self);
  gb_signal_follow (self->entry, "activate", on_activate, self);
  gtk_event_controller_set_propagation_phase (
    gb_ui_listen (self->entry, gtk_event_controller_key_new (), "key-pressed", G_CALLBACK (on_key), self),
    GTK_PHASE_CAPTURE);

  GtkEventController *focus = gtk_event_controller_focus_new ();

  g_signal_connect_object (focus, "leave", G_CALLBACK (on_focus_left), self, 0);
  gtk_widget_add_controller (self->entry, focus);
}

GbQueryEntry *
gb_query_entry_new (const GbTable *table, GbQueryTarget target, const char *name, const char *example)
{
  GbQueryEntry *self = g_object_new (GB_TYPE_QUERY_ENTRY, "orientation", GTK_ORIENTATION_VERTICAL, "spacing",
                                     4, "hexpand", TRUE, NULL);

  self->context = (GbQueryContext){ table, target };
  gtk_entry_set_placeholder_text (GTK_ENTRY (self->entry), example);
  gb_ui_set_name (self->entry, name);
  return self;
}

void
gb_query_entry_set_plan (GbQueryEntry *self, GbPlan *plan)
{
  g_object_set_data_full (G_OBJECT (self), "gb-plan", gb_plan_ref (plan), (GDestroyNotify) gb_plan_unref);
  self->context = gb_preset_make_query_context (plan->preset, plan->table, self->context.target);
}

void
gb_query_entry_set_text (GbQueryEntry *self, const char *text)
{
  if (g_strcmp0 (text, gb_query_entry_get_text (self)) == 0)
    return;
  self->is_setting = TRUE;
  gtk_editable_set_text (GTK_EDITABLE (self->entry), text != NULL ? text : "");
  self->is_setting = FALSE;
}

void
gb_query_entry_offer_values (GbQueryEntry *self, GbGraph *graph)
{
  self->values = gb_column_values_new (graph);
  gb_signal_follow (self->values, "changed", suggest, self);
}

char *
gb_query_entry_spell_out (GbQueryEntry *self)
{
  const char *text = gb_query_entry_get_text (self);

  return text != NULL ? gb_query_spell_out (text, &self->context) : NULL;
}
