import ca.uhn.fhir.context.FhirContext;
import ca.uhn.fhir.context.support.IValidationSupport;
import ca.uhn.fhir.jpa.api.config.JpaStorageSettings;
import ca.uhn.fhir.jpa.api.dao.IFhirSystemDao;
import ca.uhn.fhir.jpa.packages.IPackageInstallerSvc;
import ca.uhn.fhir.jpa.packages.PackageInstallationSpec;
import ca.uhn.fhir.jpa.provider.JpaCapabilityStatementProvider;
import ca.uhn.fhir.jpa.provider.JpaSystemProvider;
import ca.uhn.fhir.jpa.search.DatabaseBackedPagingProvider;
import ca.uhn.fhir.rest.api.EncodingEnum;
import ca.uhn.fhir.rest.server.RestfulServer;
import ca.uhn.fhir.rest.server.provider.ResourceProviderFactory;
import ca.uhn.fhir.rest.server.util.ISearchParamRegistry;
import java.io.PrintStream;
import java.net.InetSocketAddress;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.ee10.servlet.ServletHolder;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;

/**
 * A HAPI JPA server on a free loopback port. It prints its base URL and ends when standard input
 * closes. Arguments, if any, are the name, version and {@code file:} URL of a package to install.
 */
public class HapiServer {
  /** The recipes page quotes this method's body, and a test keeps the two the same. */
  static void install(IPackageInstallerSvc installer, String name, String version, String url) {
    installer.install(
        new PackageInstallationSpec()
            .setName(name)
            .setVersion(version)
            .setPackageUrl(url)
            .setFetchDependencies(false)
            .setInstallMode(PackageInstallationSpec.InstallModeEnum.STORE_AND_INSTALL));
  }

  static RestfulServer restApi(ApplicationContext spring) {
    var api = new RestfulServer(spring.getBean(FhirContext.class));
    api.setDefaultResponseEncoding(EncodingEnum.JSON);
    api.registerProviders(spring.getBean(ResourceProviderFactory.class).createProviders());
    api.registerProvider(spring.getBean(JpaSystemProvider.class));
    api.setPagingProvider(spring.getBean(DatabaseBackedPagingProvider.class));
    api.setServerConformanceProvider(
        new JpaCapabilityStatementProvider(
            api,
            spring.getBean(IFhirSystemDao.class),
            spring.getBean(JpaStorageSettings.class),
            spring.getBean(ISearchParamRegistry.class),
            spring.getBean(IValidationSupport.class)));
    return api;
  }

  static int listen(RestfulServer api) throws Exception {
    var servlet = new ServletHolder(api);
    servlet.setInitOrder(1);
    var handler = new ServletContextHandler();
    handler.addServlet(servlet, "/fhir/*");
    var jetty = new Server(new InetSocketAddress("127.0.0.1", 0));
    jetty.setHandler(handler);
    jetty.start();
    return ((ServerConnector) jetty.getConnectors()[0]).getLocalPort();
  }

  public static void main(String[] args) {
    PrintStream announcements = System.out;
    System.setOut(System.err);
    int status = 0;
    try {
      var spring = new AnnotationConfigApplicationContext(Storage.class);
      if (args.length > 0) {
        install(spring.getBean(IPackageInstallerSvc.class), args[0], args[1], args[2]);
      }
      announcements.println("http://127.0.0.1:" + listen(restApi(spring)) + "/fhir");
      System.in.readAllBytes();
    } catch (Exception e) {
      e.printStackTrace();
      status = 1;
    }
    // HAPI's scheduler threads would keep the JVM alive, and nothing in memory needs saving.
    Runtime.getRuntime().halt(status);
  }
}
