#include "app/window/gb-symbol-details.h"

#include "model/base/gb-text.h"
#include "model/table/gb-format.h"

static const char *const advice[] = {
  [GB_SYMBOLS_NOT_LOADED] = N_ ("Its functions read “?” until you load symbols."),
  [GB_SYMBOLS_LOADED] = N_ ("Its functions have their names."),
  [GB_SYMBOLS_NOT_FOUND] =
    N_ ("Its PDB is in none of the places below. In Configure Symbols, add the folder or "
        "server that has it. Those of Windows and .NET are on Microsoft’s server."),
  [GB_SYMBOLS_MISMATCHED] =
    N_ ("A PDB of this name was found, but it is from another build and would give wrong "
        "names. Add the place that has the one with this GUID and age."),
  [GB_SYMBOLS_DAMAGED] = N_ ("Its PDB was found, but could not be read. Replace the file, and load again."),
  [GB_SYMBOLS_NO_IDENTITY] =
    N_ ("The trace does not say which PDB belongs to it. Merging adds that: run “xperf "
        "-merge” on the machine that recorded the trace."),
  [GB_SYMBOLS_UNSUPPORTED] = N_ ("Its PDB was found, in a format that Goldbar does not read."),
  [GB_SYMBOLS_FROM_BINARY] = N_ ("No PDB was loaded. Its binary names the functions that it exports, and "
                                 "gives the others their addresses."),
};

void
gb_symbol_details_set_text (GtkWidget *label, const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  g_autoptr (GString) printable = g_string_new (NULL);

  gb_text_append_printable (printable, valid);
  if (!g_str_equal (gtk_label_get_text (GTK_LABEL (label)), printable->str))
    gtk_label_set_text (GTK_LABEL (label), printable->str);
}

char *
gb_symbol_details_format_share (const GbCodeModule *module, guint32 n_samples)
{
  g_autofree char *number = gb_format_real (100.0 * module->n_samples / MAX (n_samples, 1), 2);

  return g_strdup_printf (_ ("%s%%"), number);
}

static GtkWidget *
add_text (GtkWidget *box, const char *text, const char *style)
{
  GtkWidget *label = gb_ui_add (box, gb_ui_new_paragraph (NULL, style));
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();

  /* A hyphen at a break would read as a part of a path. */
  pango_attr_list_insert (attributes, pango_attr_insert_hyphens_new (FALSE));
  g_object_set (label, "selectable", TRUE, "attributes", attributes, NULL);
  gb_symbol_details_set_text (label, text);
  return label;
}

static GtkWidget *
add_list (GtkWidget *details)
{
  GtkWidget *list = g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);

  gtk_widget_add_css_class (list, "boxed-list");
  return gb_ui_add (details, list);
}

static GtkWidget *
add_row (GtkWidget *list, GtkOrientation orientation, int spacing)
{
  GtkWidget *box = gb_ui_new_box (orientation, spacing, NULL);

  gtk_list_box_append (GTK_LIST_BOX (list), g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, "activatable",
                                                          FALSE, "focusable", FALSE, NULL));
  return box;
}

static void
add_fact (GtkWidget *list, const char *title, const char *value)
{
  GtkWidget *row = add_row (list, GTK_ORIENTATION_HORIZONTAL, 18);

  g_object_set (gb_ui_add (row, gb_ui_new_label (title, "dim-label")), "ellipsize", PANGO_ELLIPSIZE_NONE,
                NULL);
  g_object_set (add_text (row, value, NULL), "hexpand", TRUE, "xalign", 1.0, NULL);
}

static void
add_facts (GtkWidget *details, const GbCodeModule *module, guint32 n_samples)
{
  GtkWidget *list = add_list (details);
  g_autofree char *count = gb_format_count (module->n_samples);
  g_autofree char *share = gb_symbol_details_format_share (module, n_samples);
  g_autofree char *samples = g_strdup_printf ("%s (%s)", count, share);
  g_autofree char *named = gb_format_count (gb_code_module_count_named (module));
  g_autofree char *all = gb_format_count (module->offsets->len);
  g_autofree char *addresses = g_strdup_printf (_ ("%s of %s"), named, all);
  g_autofree char *age = g_strdup_printf ("%u", module->identity.age);
  char guid[GB_GUID_TEXT_SIZE];

  add_fact (list, _ ("Samples in its own code"), samples);
  add_fact (list, _ ("Addresses with names"), addresses);
  if (module->identity.pdb_path == NULL)
    return;
  add_fact (list, _ ("PDB"), module->identity.pdb_path);
  add_fact (list, _ ("GUID"), gb_guid_format (&module->identity.guid, guid));
  add_fact (list, _ ("Age"), age);
}

static void
add_attempts (GtkWidget *details, const GPtrArray *attempts)
{
  gtk_widget_set_margin_top (gb_ui_add (details, gb_ui_new_label (_ ("Where Goldbar Looked"), "heading")), 8);

  GtkWidget *list = add_list (details);

  for (guint i = 0; i < attempts->len; i++)
    {
      g_auto (GStrv) place_and_outcome = g_strsplit (attempts->pdata[i], ": ", 2);
      GtkWidget *row = add_row (list, GTK_ORIENTATION_VERTICAL, 2);

      for (guint part = 0; place_and_outcome[part] != NULL; part++)
        add_text (row, place_and_outcome[part], part > 0 ? "outcome dim-label" : NULL);
    }
}

GtkWidget *
gb_symbol_details_new (const GbCodeModule *module, guint32 n_samples)
{
  GtkWidget *details = gb_ui_new_box (GTK_ORIENTATION_VERTICAL, 12, "symbol-details");

  add_text (details, module->identity.module_name, "title-2");
  gb_ui_add (details, gb_ui_new_paragraph (_ (advice[gb_code_module_get_state (module)]), NULL));
  add_facts (details, module, n_samples);
  if (module->symbols != NULL && module->symbols->attempts->len > 0)
    add_attempts (details, module->symbols->attempts);
  return details;
}
