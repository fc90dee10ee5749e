/* GbElement to and from XML text. */
#include <glib/gi18n.h>
#include <libxml/SAX2.h>
#include <libxml/parser.h>
#include <libxml/xmlwriter.h>

#include "model/base/gb-element.h"
#include "model/base/gb-encoding.h"
#include "model/base/gb-error.h"

#define PARSE_OPTIONS                                                                                        \
  (XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING | XML_PARSE_BIG_LINES | XML_PARSE_NOCDATA)
#define MAX_DEPTH 200
/* The most elements and attributes in a document. Each takes some hundred bytes. */
#define MAX_NODES 2000000
/* The most on one element, as they are compared in pairs. */
#define MAX_ATTRIBUTES 256
/* The most in scope at once. Each element searches them, and may keep a copy of a name. */
#define MAX_NAMESPACES 256
#define MAX_NAMESPACE_BYTES 512

G_DEFINE_AUTOPTR_CLEANUP_FUNC (xmlDoc, xmlFreeDoc)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (xmlParserCtxt, xmlFreeParserCtxt)

/* Names in the document's own namespace, in Goldbar's and in xsi get fixed prefixes. An element declares any
 * other itself, so that it stays whole wherever it is written. */
static char *
qualify (GbElement *element, const xmlNs *ns, const xmlChar *local_name, const xmlChar *own_namespace)
{
  const char *name = (const char *) local_name;

  if (ns == NULL || xmlStrEqual (ns->href, own_namespace))
    return g_strdup (name);
  if (xmlStrEqual (ns->href, (const xmlChar *) GB_XML_NAMESPACE))
    return g_strconcat (GB_XML_PREFIX ":", name, NULL);
  if (xmlStrEqual (ns->href, (const xmlChar *) GB_XSI_NAMESPACE))
    return g_strconcat ("xsi:", name, NULL);

  const char *prefix = ns->prefix != NULL ? (const char *) ns->prefix : "other";
  g_autofree char *declaration = g_strconcat ("xmlns:", prefix, NULL);
  g_autoptr (GString) uri = g_string_new ((const char *) ns->href);

  /* libxml2 leaves an ampersand escaped here, and the writer would escape it again. */
  g_string_replace (uri, "&#38;", "&", 0);
  gb_element_set (element, declaration, uri->str);
  return g_strconcat (prefix, ":", name, NULL);
}

/* MAX_DEPTH limits this recursion. */
static GbElement *
convert (const xmlNode *node, const xmlChar *own_namespace)
{
  GbElement *element = gb_element_new (NULL);

  element->name = qualify (element, node->ns, node->name, own_namespace);
  element->line = xmlGetLineNo (node);
  for (const xmlAttr *attribute = node->properties; attribute != NULL; attribute = attribute->next)
    {
      g_autofree char *name = qualify (element, attribute->ns, attribute->name, own_namespace);
      xmlChar *value = xmlNodeListGetString (node->doc, attribute->children, TRUE);

      gb_element_set (element, name, value != NULL ? (const char *) value : "");
      xmlFree (value);
    }
  for (const xmlNode *child = node->children; child != NULL; child = child->next)
    if (child->type == XML_ELEMENT_NODE)
      g_ptr_array_add (element->children, convert (child, own_namespace));

  xmlChar *text = element->children->len == 0 ? xmlNodeGetContent (node) : NULL;

  if (text != NULL && text[strspn ((const char *) text, " \t\r\n")] != '\0')
    element->text = g_strdup ((const char *) text);
  xmlFree (text);
  return element;
}

static gboolean
refuse_at (const char *text, const char *place, const char *cause, GError **error)
{
  int line = 1;

  for (const char *at = text; at < place; at++)
    line += *at == '\n';
  g_set_error (error, GB_ERROR, GB_ERROR_PROFILE, _ ("line %d: %s"), line, cause);
  return FALSE;
}

/* libxml2 compares a tag's attributes before it shows them to us, so they are counted first. No value may
 * hold a "<". */
static gboolean
check_attribute_counts (const char *text, GError **error)
{
  for (const char *tag = strchr (text, '<'); tag != NULL; tag = strchr (tag + 1, '<'))
    {
      guint n_values = 0;
      char quote = '\0';

      if (tag[1] == '!' || tag[1] == '?')
        continue;
      for (const char *at = tag + 1; *at != '\0' && *at != '<' && (*at != '>' || quote != '\0'); at++)
        if (*at == quote)
          quote = '\0';
        else if (quote == '\0' && (*at == '"' || *at == '\''))
          {
            quote = *at;
            n_values++;
          }
      if (n_values > MAX_ATTRIBUTES)
        {
          g_autofree char *cause =
            g_strdup_printf (_ ("an element may have at most %d attributes"), MAX_ATTRIBUTES);

          return refuse_at (text, tag, cause, error);
        }
    }
  return TRUE;
}

/* Zeros after the end are padding, and harmless. */
static gboolean
check_for_zero (const char *text, gsize length, GError **error)
{
  gsize end = strlen (text);

  while (length > end && text[length - 1] == '\0')
    length--;
  return length == end ||
         refuse_at (text, text + end, _ ("there is a zero byte, which no text file has"), error);
}

typedef struct
{
  int line;
  char *message;
  guint n_nodes; /* so far */
} Fault;

/* libxml2 reads on after a fault, and the later ones only follow from the first. Newer versions made @fault
 * const. */
static void
keep_first_fault (void *user_data, xmlError *fault)
{
  Fault *first = ((xmlParserCtxt *) user_data)->_private;

  if (first->message == NULL && fault->level >= XML_ERR_ERROR && fault->message != NULL)
    *first =
      (Fault){ fault->line, g_strdelimit (g_strchomp (g_utf8_make_valid (fault->message, -1)), "\n", ' ') };
}

/* Takes @message. */
static void
stop (xmlParserCtxt *parser, char *message)
{
  Fault *first = parser->_private;

  if (first->message == NULL)
    *first = (Fault){ parser->input->line, g_steal_pointer (&message) };
  g_free (message);
  xmlStopParser (parser);
}

static void
start_element (void *user_data, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri,
               int n_namespaces, const xmlChar **namespaces, int n_attributes, int n_defaulted,
               const xmlChar **attributes)
{
  xmlParserCtxt *parser = user_data;
  Fault *first = parser->_private;
  int longest_namespace = 0;

  for (int i = 0; i < n_namespaces; i++)
    longest_namespace = MAX (longest_namespace, xmlStrlen (namespaces[2 * i + 1]));
  first->n_nodes += 1 + n_namespaces + n_attributes;
  if (parser->nodeNr >= MAX_DEPTH)
    stop (parser,
          g_strdup_printf (_ ("the elements are nested too deeply: the limit is %d levels"), MAX_DEPTH));
  else if (first->n_nodes > MAX_NODES)
    stop (parser, g_strdup_printf (_ ("a file may have at most %d elements and attributes"), MAX_NODES));
  else if (parser->nsNr > 2 * MAX_NAMESPACES || longest_namespace > MAX_NAMESPACE_BYTES)
    stop (parser, g_strdup_printf (_ ("an element may have at most %d namespaces, with names of %d bytes"),
                                   MAX_NAMESPACES, MAX_NAMESPACE_BYTES));
  else
    xmlSAX2StartElementNs (parser, name, prefix, uri, n_namespaces, namespaces, n_attributes, n_defaulted,
                           attributes);
}

static void
refuse_document_type (void *user_data, const xmlChar *name, const xmlChar *external_id,
                      const xmlChar *system_id)
{
  stop (user_data, g_strdup (_ ("this file may not have a DOCTYPE or entities")));
}

GbElement *
gb_element_parse (const char *data, gsize size, GError **error)
{
  gsize length = 0;
  g_autofree char *text = gb_encoding_decode (data, size, &length, error);
  const char *start = text;
  Fault fault = { 1 };
  int n_blank_lines = 0;

  if (text == NULL || !check_for_zero (text, length, error) || !check_attribute_counts (text, error))
    return NULL;
  /* XML allows nothing before its declaration, but pasting leaves blank lines there. */
  while (g_str_has_prefix (start, GB_UTF8_MARK) || g_ascii_isspace (*start))
    {
      n_blank_lines += *start == '\n';
      start = g_utf8_next_char (start);
    }

  xmlInitParser ();

  g_autoptr (xmlParserCtxt) parser = xmlNewParserCtxt ();

  parser->_private = &fault;
  parser->sax->serror = (xmlStructuredErrorFunc) keep_first_fault;
  parser->sax->internalSubset = refuse_document_type;
  parser->sax->startElementNs = start_element;
  parser->sax->comment = NULL;
  parser->sax->processingInstruction = NULL;

  g_autofree char *padding = g_strnfill (n_blank_lines, '\n');
  const char *after_declaration = g_str_has_prefix (start, "<?xml ") ? strstr (start, "?>") : NULL;
  g_autofree char *body =
    g_strconcat (padding, after_declaration != NULL ? after_declaration + 2 : start, NULL);
  g_autoptr (xmlDoc) document =
    xmlCtxtReadMemory (parser, body, (int) strlen (body), NULL, "UTF-8", PARSE_OPTIONS);
  const xmlNode *root = document != NULL && fault.message == NULL ? xmlDocGetRootElement (document) : NULL;

  if (root != NULL)
    return convert (root, root->ns != NULL ? root->ns->href : NULL);
  g_set_error (error, GB_ERROR, GB_ERROR_PROFILE, _ ("line %d: %s"), fault.line,
               *start == '\0' || fault.message == NULL ? _ ("the file is empty") : fault.message);
  g_free (fault.message);
  return NULL;
}

/* XML cannot hold most control characters at all, and a name from a trace may have them. */
static char *
make_writable (const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  GString *writable = g_string_new (NULL);

  for (const char *at = valid; *at != '\0'; at = g_utf8_next_char (at))
    {
      gunichar c = g_utf8_get_char (at);

      g_string_append_unichar (
        writable,
        (c < 0x20 && c != '\t' && c != '\n' && c != '\r') || c == 0xfffe || c == 0xffff ? 0xfffd : c);
    }
  return g_string_free (writable, FALSE);
}

static void
write_element (xmlTextWriter *writer, const GbElement *element)
{
  xmlTextWriterStartElement (writer, (const xmlChar *) element->name);
  for (guint i = 0; i < element->attributes->len; i += 2)
    {
      g_autofree char *value = make_writable (element->attributes->pdata[i + 1]);

      xmlTextWriterWriteAttribute (writer, element->attributes->pdata[i], (const xmlChar *) value);
    }
  if (element->text != NULL && element->children->len == 0)
    xmlTextWriterWriteString (writer, (const xmlChar *) element->text);
  for (guint i = 0; i < element->children->len; i++)
    write_element (writer, element->children->pdata[i]);
  xmlTextWriterEndElement (writer);
}

char *
gb_element_to_xml (const GbElement *root)
{
  xmlBuffer *buffer = xmlBufferCreate ();
  xmlTextWriter *writer = xmlNewTextWriterMemory (buffer, FALSE);

  xmlTextWriterSetIndent (writer, TRUE);
  xmlTextWriterSetIndentString (writer, (const xmlChar *) "  ");
  xmlTextWriterStartDocument (writer, NULL, "utf-8", NULL);
  write_element (writer, root);
  xmlTextWriterEndDocument (writer);
  xmlFreeTextWriter (writer);

  char *xml = g_strdup ((const char *) xmlBufferContent (buffer));

  xmlBufferFree (buffer);
  return xml;
}
