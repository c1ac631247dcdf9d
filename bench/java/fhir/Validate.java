import ca.uhn.fhir.context.FhirContext;
import ca.uhn.fhir.context.support.DefaultProfileValidationSupport;
import org.hl7.fhir.common.hapi.validation.support.CommonCodeSystemsTerminologyService;
import org.hl7.fhir.common.hapi.validation.support.InMemoryTerminologyServerValidationSupport;
import org.hl7.fhir.common.hapi.validation.support.ValidationSupportChain;
import org.hl7.fhir.common.hapi.validation.validator.FhirInstanceValidator;

/** Validates each line of an NDJSON file against FHIR R4, offline. Prints each message: line, severity, path and text. */
void main(String[] args) throws IOException {
  var context = FhirContext.forR4();
  var support = new ValidationSupportChain(
      new DefaultProfileValidationSupport(context),
      new CommonCodeSystemsTerminologyService(context),
      new InMemoryTerminologyServerValidationSupport(context));
  var validator = context.newValidator().registerValidatorModule(new FhirInstanceValidator(support));
  var lineNumber = 0;
  for (var line : Files.readAllLines(Path.of(args[0]))) {
    lineNumber++;
    for (var message : validator.validateWithResult(line).getMessages()) {
      var text = message.getMessage().replaceAll("\\s+", " ");
      IO.println(lineNumber + "\t" + message.getSeverity().getCode() + "\t" + message.getLocationString() + "\t" + text);
    }
  }
}
