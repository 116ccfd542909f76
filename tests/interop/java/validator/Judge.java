import com.google.gson.Gson;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.locks.ReentrantLock;
import org.hl7.fhir.convertors.factory.VersionConvertorFactory_40_50;
import org.hl7.fhir.r5.context.ContextUtilities;
import org.hl7.fhir.r5.elementmodel.Manager.FhirFormat;
import org.hl7.fhir.r5.model.StructureDefinition;
import org.hl7.fhir.r5.terminologies.utilities.TerminologyCache;
import org.hl7.fhir.r5.utils.validation.constants.ReferenceValidationPolicy;
import org.hl7.fhir.utilities.http.ManagedWebAccess;
import org.hl7.fhir.utilities.validation.ValidationMessage;
import org.hl7.fhir.validation.IgLoader;
import org.hl7.fhir.validation.ValidationEngine;
import org.hl7.fhir.validation.instance.advisor.BasePolicyAdvisorForFullValidation;
import org.hl7.fhir.validation.service.StandAloneValidatorFetcher;

/**
 * HL7's validation engine behind a line protocol: one JSON request in, one JSON reply out.
 *
 * <p>It talks on standard input and output. With {@code --listen} it prints a loopback address and
 * talks to any number of clients there. Either way it ends when standard input closes.
 */
public class Judge {
  /** A request. {@code igsDigest} names the content of {@code igs}, so that an edit is reloaded. */
  record Request(
      String action,
      String content,
      String format,
      List<String> profiles,
      List<String> igs,
      String igsDigest,
      boolean exampleUrls) {}

  record Message(
      String severity,
      String id,
      String invariant,
      String location,
      String text,
      int line,
      int column) {}

  private static final Gson GSON = new Gson();
  private static final int ENGINES_KEPT = 8;

  // The engine serves one request at a time. A fair lock lets clients take turns.
  private final ReentrantLock turn = new ReentrantLock(true);
  private final ValidationEngine core;
  private final Map<String, ValidationEngine> engines =
      new LinkedHashMap<>(16, 0.75f, true) {
        @Override
        protected boolean removeEldestEntry(Map.Entry<String, ValidationEngine> eldest) {
          return size() > ENGINES_KEPT;
        }
      };

  Judge() throws Exception {
    ManagedWebAccess.setAccessPolicy(ManagedWebAccess.WebAccessPolicy.PROHIBITED);
    core =
        new ValidationEngine.ValidationEngineBuilder()
            .withVersion("4.0.1")
            .withNoTerminologyServer()
            .withTerminologyCachePath("n/a")
            .fromSource("hl7.fhir.r4.core#4.0.1");
    core.connectToTSServer(null, null, null, false);
    core.prepare();
  }

  /**
   * A copy of the core engine with the request's guides, which no other request sees. The copies
   * share R4's own definitions, and a malformed profile can damage those for the JVM's life.
   */
  private ValidationEngine engineFor(Request request) throws Exception {
    ValidationEngine engine = engines.get(request.igsDigest());
    if (engine != null) {
      return engine;
    }
    engine = new ValidationEngine(core);
    engine.connectToTSServer(null, null, null, false);
    engine.setIgLoader(new IgLoader(engine.getPcm(), engine.getContext(), engine.getVersion()));
    for (String ig : request.igs()) {
      engine.getIgLoader().loadIg(engine.getIgs(), engine.getBinaries(), ig, false);
    }
    var fetcher = new StandAloneValidatorFetcher(engine.getPcm(), engine.getContext(), engine);
    fetcher.setPolicyAdvisor(
        new BasePolicyAdvisorForFullValidation(ReferenceValidationPolicy.IGNORE, new HashSet<>()));
    fetcher.setReferencePolicy(ReferenceValidationPolicy.IGNORE);
    engine.setFetcher(fetcher);
    engine.setPolicyAdvisor(fetcher);
    engine.getDefaultInstanceValidatorParameters().setAssumeValidRestReferences(true);
    engine.prepare();
    engines.put(request.igsDigest(), engine);
    return engine;
  }

  private static Map<String, Object> validate(ValidationEngine engine, Request request)
      throws IOException {
    var content = new ByteArrayInputStream(Base64.getDecoder().decode(request.content()));
    var format = FhirFormat.valueOf(request.format());
    // Outside the try: a profile that is not loaded is the caller's mistake, not a verdict.
    var profiles = engine.asSdList(request.profiles());
    engine.getDefaultInstanceValidatorParameters().setAllowExampleUrls(request.exampleUrls());
    var found = new ArrayList<ValidationMessage>();
    var messages = new ArrayList<Message>();
    long start = System.nanoTime();
    try {
      engine.getValidator(format).validate(null, found, content, format, profiles);
    } catch (Exception | Error e) {
      messages.add(new Message("fatal", "EXCEPTION", "", "", e.toString(), 0, 0));
    }
    double seconds = (System.nanoTime() - start) / 1e9;
    found.forEach(message -> messages.add(describe(message)));
    return Map.of("messages", messages, "seconds", seconds);
  }

  private static Message describe(ValidationMessage message) {
    String invariant = Objects.toString(message.getInvId(), "");
    return new Message(
        message.getLevel().toCode(),
        Objects.toString(message.getMessageId(), ""),
        invariant.substring(invariant.indexOf('#') + 1),
        Objects.toString(message.getLocation(), ""),
        message.getMessage(),
        message.getLine(),
        message.getCol());
  }

  private static Map<String, Object> snapshot(ValidationEngine engine, Request request)
      throws IOException {
    byte[] content = Base64.getDecoder().decode(request.content());
    var r4 = new org.hl7.fhir.r4.formats.JsonParser();
    var profile =
        (StructureDefinition) VersionConvertorFactory_40_50.convertResource(r4.parse(content));
    profile.setSnapshot(null);
    new ContextUtilities(engine.getContext()).generateSnapshot(profile);
    return Map.of(
        "resource", r4.composeString(VersionConvertorFactory_40_50.convertResource(profile)));
  }

  private Map<String, Object> answer(String line) {
    turn.lock();
    try {
      Request request = GSON.fromJson(line, Request.class);
      ValidationEngine engine = engineFor(request);
      return request.action().equals("snapshot")
          ? snapshot(engine, request)
          : validate(engine, request);
    } catch (Exception | Error e) {
      e.printStackTrace();
      return Map.of("error", e.toString());
    } finally {
      turn.unlock();
    }
  }

  private void converse(InputStream in, OutputStream out) throws IOException {
    var requests = new BufferedReader(new InputStreamReader(in, StandardCharsets.UTF_8));
    for (String line; (line = requests.readLine()) != null; ) {
      out.write((GSON.toJson(answer(line)) + "\n").getBytes(StandardCharsets.UTF_8));
      out.flush();
    }
  }

  private void serve(Socket client) {
    try (client) {
      client.setTcpNoDelay(true);
      converse(client.getInputStream(), client.getOutputStream());
    } catch (IOException e) {
      System.err.println("A client went away: " + e);
    }
  }

  private void accept(ServerSocket listener) {
    try {
      while (true) {
        Socket client = listener.accept();
        new Thread(() -> serve(client)).start();
      }
    } catch (IOException e) {
      e.printStackTrace();
      System.exit(1);
    }
  }

  public static void main(String[] args) throws Exception {
    PrintStream replies = System.out;
    System.setOut(System.err); // The engine prints its progress.
    // The cache takes a blank display for an absent one, so that one resource could change the
    // verdict on the next. Only benchmarks, where it is fair to the engine, turn it on.
    TerminologyCache.setNoCaching(!List.of(args).contains("--cache"));
    Judge judge = new Judge();
    if (List.of(args).contains("--listen")) {
      var listener = new ServerSocket(0, 50, InetAddress.getByName("127.0.0.1"));
      new Thread(() -> judge.accept(listener)).start();
      replies.println("127.0.0.1:" + listener.getLocalPort());
      System.in.readAllBytes();
    } else {
      judge.converse(System.in, replies);
    }
    System.exit(0);
  }
}
