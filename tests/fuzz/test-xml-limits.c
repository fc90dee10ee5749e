/* The limits of the XML reader, which profiles, manifests and stack tags share. */
#include "import/events/gb-manifest.h"
#include "model/trace/gb-stack-tags.h"
#include "tests/fuzz/gb-repeat.h"
#include "tests/support/gb-fixture.h"

/* Takes @text. */
static void
assert_parses (GString *text)
{
  g_autoptr (GString) owned = text;
  g_autoptr (GError) error = NULL;
  g_autoptr (GbElement) root = gb_element_parse (owned->str, owned->len, &error);

  g_assert_no_error (error);
  g_assert_nonnull (root);
}

/* Takes @text. */
static void
assert_all_refuse (GString *text, const char *message)
{
  g_autoptr (GString) owned = text;
  g_autoptr (GbSchemaSet) set = gb_schema_set_new (GB_SCHEMA_FROM_USER);
  g_autoptr (GPtrArray) faults = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GbStackTags) tags = gb_stack_tags_new ();
  GError *errors[3] = { NULL };

  g_assert_null (gb_profile_parse (owned->str, owned->len, &errors[0]));
  g_assert_false (gb_manifest_read (set, owned->str, owned->len, faults, &errors[1]));
  g_assert_false (gb_stack_tags_add_data (tags, owned->str, owned->len, &errors[2]));
  for (gsize i = 0; i < G_N_ELEMENTS (errors); i++)
    {
      g_assert_cmpstr (errors[i]->message, ==, message);
      g_error_free (errors[i]);
    }
}

static void
test_depth (void)
{
  assert_parses (gb_nest (g_string_new (""), "<a>", 200, "", "</a>"));
  assert_all_refuse (gb_nest (g_string_new (""), "<a>\n", 100000, "", "</a>"),
                     "line 201: the elements are nested too deeply: the limit is 200 levels");
}

static void
test_entities (void)
{
  assert_all_refuse (g_string_new ("<!DOCTYPE a [<!ENTITY b 'xx'><!ENTITY c '&b;&b;&b;'>]><a>&c;&c;</a>"),
                     "line 1: this file may not have a DOCTYPE or entities");
}

static void
test_attributes (void)
{
  assert_parses (g_string_append (gb_repeat (g_string_new ("<a"), " b#='\">'", 256), "/>"));
  assert_parses (g_string_append (gb_repeat (g_string_new ("<a>"), "'text' ", 1000), "</a>"));
  assert_all_refuse (g_string_append (gb_repeat (g_string_new ("\n<a"), " b#='>'", 257), "/>"),
                     "line 2: an element may have at most 256 attributes");
}

static void
test_namespaces (void)
{
  static const char message[] = "line 1: an element may have at most 256 namespaces, with names of 512 bytes";

  assert_parses (g_string_append (gb_repeat (g_string_new ("<a xmlns:b='"), "u", 512), "'/>"));
  assert_all_refuse (g_string_append (gb_repeat (g_string_new ("<a xmlns:b='"), "u", 513), "'/>"), message);
  assert_parses (gb_nest (g_string_new (""), "<a xmlns:b#='u' xmlns:c#='u'>", 128, "", "</a>"));
  assert_all_refuse (gb_nest (g_string_new (""), "<a xmlns:b#='u' xmlns:c#='u'>", 129, "", "</a>"), message);
}

static void
test_node_count (void)
{
  g_autoptr (GString) text = g_string_append (gb_repeat (g_string_new ("<a>"), "<a/>", 2000000), "</a>");
  g_autoptr (GError) error = NULL;

  g_assert_null (gb_element_parse (text->str, text->len, &error));
  g_assert_cmpstr (error->message, ==, "line 1: a file may have at most 2000000 elements and attributes");
}

static void
test_profile_items (void)
{
  for (guint count = 4000; count <= 4001; count++)
    {
      g_autoptr (GString) text = g_string_new ("<WpaProfileContainer><Content><Views>");
      g_autoptr (GError) error = NULL;

      g_string_append (gb_repeat (text, "<View/>", count), "</Views></Content></WpaProfileContainer>");

      g_autoptr (GbProfile) profile = gb_profile_parse (text->str, text->len, &error);

      g_assert_cmpstr (
        profile == NULL ? error->message : "", ==,
        count == 4000 ? ""
                      : "line 1: a profile may have at most 4000 tabs, graphs, presets and file references");
    }
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/xml-limits/depth", test_depth);
  gb_test_add ("/xml-limits/entities", test_entities);
  gb_test_add ("/xml-limits/attributes", test_attributes);
  gb_test_add ("/xml-limits/namespaces", test_namespaces);
  gb_test_add ("/xml-limits/node-count", test_node_count);
  gb_test_add ("/xml-limits/profile-items", test_profile_items);
  return gb_test_run ();
}
