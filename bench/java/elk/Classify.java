import java.io.BufferedWriter;
import java.io.File;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.semanticweb.elk.owlapi.ElkReasonerFactory;
import org.semanticweb.owlapi.apibinding.OWLManager;
import org.semanticweb.owlapi.formats.FunctionalSyntaxDocumentFormat;
import org.semanticweb.owlapi.formats.NTriplesDocumentFormat;
import org.semanticweb.owlapi.io.FileDocumentSource;
import org.semanticweb.owlapi.model.*;
import org.semanticweb.owlapi.reasoner.InferenceType;
import org.semanticweb.owlapi.reasoner.OWLReasoner;

/** Prints each class, its direct parents and its equivalents, as tab-separated fields of space-separated IRIs. */
public class Classify {
  public static void main(String[] args) throws Exception {
    File file = new File(args[0]).getAbsoluteFile();
    OWLOntologyManager manager = OWLManager.createOWLOntologyManager();
    Map<IRI, IRI> catalog = readCatalog(new File(file.getParentFile(), "catalog-v001.xml"));
    manager.getIRIMappers().add((OWLOntologyIRIMapper) iri -> {
      if (!catalog.containsKey(iri)) throw new IllegalStateException("No local copy of " + iri);
      return catalog.get(iri);
    });
    OWLOntology ontology = manager.loadOntologyFromOntologyDocument(new FileDocumentSource(file, detectFormat(file)));
    OWLReasoner reasoner = new ElkReasonerFactory().createReasoner(ontology);
    reasoner.precomputeInferences(InferenceType.CLASS_HIERARCHY);

    try (Writer out = new BufferedWriter(new OutputStreamWriter(System.out, StandardCharsets.UTF_8))) {
      for (OWLClass c : ontology.getClassesInSignature(true)) {
        if (c.isBuiltIn()) continue;
        String parents = joinIris(reasoner.getSuperClasses(c, true).entities().filter(parent -> !parent.isOWLThing()));
        String equivalents = joinIris(reasoner.getEquivalentClasses(c).entities().filter(other -> !other.equals(c)));
        out.write(c.getIRI() + "\t" + parents + "\t" + equivalents + "\n");
      }
    }
    System.exit(0);
  }

  /** An explicit format stops the OWL API from trying other parsers first. It tries RDF/XML first by default. */
  static OWLDocumentFormat detectFormat(File file) {
    if (file.getName().endsWith(".nt")) return new NTriplesDocumentFormat();
    boolean isFunctional = file.getName().endsWith(".ofn") || file.getName().endsWith("-edit.owl");
    return isFunctional ? new FunctionalSyntaxDocumentFormat() : null;
  }

  static Map<IRI, IRI> readCatalog(File file) throws Exception {
    Map<IRI, IRI> catalog = new HashMap<>();
    if (!file.exists()) return catalog;
    Matcher entry = Pattern.compile("<uri name=\"([^\"]+)\" uri=\"([^\"]+)\"").matcher(Files.readString(file.toPath()));
    while (entry.find()) {
      catalog.put(IRI.create(entry.group(1)), IRI.create(new File(file.getParentFile(), entry.group(2))));
    }
    return catalog;
  }

  static String joinIris(Stream<OWLClass> classes) {
    return classes.map(c -> c.getIRI().toString()).sorted().collect(Collectors.joining(" "));
  }
}
