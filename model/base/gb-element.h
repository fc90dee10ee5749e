/* A profile's XML as plain data. Everything that is loaded keeps its element, so whatever Goldbar does not
 * understand is written back as it was. Reference-counted, and immutable once it is shared. */
#pragma once

#include <glib.h>

/* What only Goldbar writes has this prefix and namespace. */
#define GB_XML_PREFIX "gb"
#define GB_XML_NAMESPACE "urn:goldbar:profile:1"
#define GB_XSI_NAMESPACE "http://www.w3.org/2001/XMLSchema-instance"

typedef struct
{
  char *name;
  GPtrArray *attributes; /* name, value, name, value... */
  GPtrArray *children;
  char *text; /* of an element with no children; may be NULL */
  guint line;
} GbElement;

GbElement *gb_element_new (const char *name);
/* A new element to change, with the attributes and children of @source, or named @name if that is NULL. */
GbElement *gb_element_derive (const GbElement *source, const char *name);
GbElement *gb_element_ref (GbElement *element);
void gb_element_unref (GbElement *element);

/* These two accept a NULL @element. */
const char *gb_element_get (const GbElement *element, const char *attribute);
GbElement *gb_element_find (const GbElement *element, const char *child_name);

/* These go by the name without its prefix, for documents that switch namespaces. */
const char *gb_element_get_local_name (const GbElement *element);
gboolean gb_element_is (const GbElement *element, const char *local_name);
GbElement *gb_element_find_local (const GbElement *element, const char *local_name);
/* A NULL @value removes the attribute. */
void gb_element_set (GbElement *element, const char *attribute, const char *value);
/* Takes @child, and puts it in the place of the first of its name, or at the end. */
void gb_element_put_child (GbElement *element, GbElement *child);
/* Puts a copy of the child @name in its place, or adds that child, and returns it to be changed. */
GbElement *gb_element_edit_child (GbElement *element, const char *name);
/* As above, and removes the child's own children that are named @item_name. */
GbElement *gb_element_edit_list (GbElement *element, const char *name, const char *item_name);

/* Reads no entity, and no other file. An error starts with the line. */
GbElement *gb_element_parse (const char *data, gsize size, GError **error);
char *gb_element_to_xml (const GbElement *root);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbElement, gb_element_unref)
